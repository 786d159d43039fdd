from lsp_search.cli.main import main

main()
