# Tells selene of Neovim's one global. lua-language-server checks how it is used.
globals:
  vim:
    any: true
