"""Until pages has moved."""

from lsp_search.sources.page_apis import PageApis

Services = PageApis
