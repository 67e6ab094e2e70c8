# What `umwelt init` looks for. No registry's host is written here: each tool is asked for its own.
#
#   markers     files, at the top of the workspace or one folder down, that mark such a project
#   programs    found on PATH; where one lies outside the system's folders, its installation becomes visible
#   settings    files whose registry lines name hosts. The tools must read them, but they may hold credentials
#   variables   environment variables that do the same
#   registries  commands that print a tool's registries; `unless` a line of the settings replaces them
#   caches      commands that print folders to make editable, beyond those of the preset
#   ports       where its development servers usually listen
#   examples    commands that the policy must allow, even without a sandbox

ecosystems:
  node:
    title: Node
    markers: [package.json, deno.json]
    programs: [node, npm, pnpm, yarn, bun, deno]
    settings: [.npmrc, ~/.npmrc, ~/.yarnrc, ~/.yarnrc.yml, ~/.bunfig.toml]
    variables: [npm_config_registry, NPM_CONFIG_REGISTRY, YARN_NPM_REGISTRY_SERVER]
    registries:
      - run: [npm, config, get, registry, --no-update-notifier, --logs-max=0]
      - run: [yarn, config, get, registry]
        when: yarn.lock
    caches:
      - run: [npm, config, get, cache, --no-update-notifier, --logs-max=0]
    ports: [3000, 4173, 5173, 8080]
    examples: [npm test, npm run build]

  python:
    title: Python
    markers: [pyproject.toml, setup.py, setup.cfg, requirements.txt, Pipfile, tox.ini]
    programs: [python3, python, pip, uv, poetry, pytest, ruff]
    settings: [~/.config/pip/pip.conf, ~/.pip/pip.conf, /etc/pip.conf, ~/.config/uv/uv.toml, uv.toml]
    variables: [PIP_INDEX_URL, PIP_EXTRA_INDEX_URL, PIP_FIND_LINKS, UV_INDEX, UV_INDEX_URL, UV_DEFAULT_INDEX]
    registries:
      - run:
          - python3
          - -I
          - -c
          - |
            import ensurepip, glob, os, sys
            sys.path += glob.glob(os.path.join(os.path.dirname(ensurepip.__file__), "_bundled", "pip-*.whl"))
            from pip._internal.models.index import PyPI
            print(PyPI.simple_url, "https://" + PyPI.file_storage_domain)
        unless: '^\s*(PIP_|UV_)?index[-_]url'
    ports: [5000, 8000]
    examples: [pytest -q, python3 -m pytest]

  rust:
    title: Rust
    markers: [Cargo.toml]
    programs: [cargo, rustc]
    settings: [~/.cargo/config.toml, .cargo/config.toml]
    registries:
      # Cargo keeps a copy of the configuration of each index that it has used, in a folder named for its host.
      - run:
          - sh
          - -c
          - |
            cd "${CARGO_HOME:-$HOME/.cargo}/registry/index" || exit
            for index in *-*; do echo "https://${index%-*}"; grep -o '"dl": *"[^"]*"' "$index/config.json"; done
        unless: '^\s*replace-with'
    ports: [3000, 8080]
    examples: [cargo build, cargo test]

  go:
    title: Go
    markers: [go.mod]
    programs: [go]
    settings: [~/.config/go/env]
    variables: [GOPROXY]
    registries:
      - run: [sh, -c, 'GOTOOLCHAIN=local go env GOPROXY GOSUMDB | sed "2s|^[^ ]*[.]|https://&|; s|[+ ].*||"']
    caches:
      - run: [sh, -c, "GOTOOLCHAIN=local go env GOMODCACHE GOCACHE"]
    ports: [8080]
    examples: [go build ./..., go test ./...]

# For every project.
common:
  programs: [git, gh, rg, jq, make]
  settings: [~/.gitconfig, ~/.config/git/config]

# Variables that name a file of certificates to trust.
certificates: [SSL_CERT_FILE, NODE_EXTRA_CA_CERTS, REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE, PIP_CERT, GIT_SSL_CAINFO]

# A program below a folder of one of these names needs all of it: they keep several versions, and shims that choose among them.
managers:
  - .asdf
  - .local/share/fnm
  - .local/share/mise
  - .local/share/pipx
  - .local/share/uv/python
  - .local/share/uv/tools
  - .nodenv
  - .nvm/versions
  - .pyenv
  - .volta
  - nix/store
  - opt/homebrew
  - .linuxbrew

# These hold more than programs, so only their `bin` becomes visible.
shared: ["~", ~/.local, ~/.cargo, ~/go, /, /opt, /var, /home]
