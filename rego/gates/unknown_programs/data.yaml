# The gates whose tools tables make a program known. The build refuses a list that lacks one.
tables: [
  clouds, containers, databases, forges, hosting, infrastructure, kubernetes, migrations, oversight, packages,
  privilege, remote_access, secret_stores, system, version_control, windows,
]

# Verbs that read as a change off this machine: anywhere, or after a noun.
verbs:
  shipping: [deploy, redeploy, undeploy, publish, unpublish, upload]
  after_noun: [delete, destroy, purge, terminate, revoke, push, send, submit]

# Programs that need no table: the facts say all that they do.
ordinary: [
  ".", ":", "[", "[[", alias, bg, break, builtin, cd, command, continue, declare, dirs, disown, echo, eval, exec, exit,
  export, "false", fg, getopts, hash, history, jobs, let, local, mapfile, popd, printf, pushd, pwd, read, readarray,
  readonly, return, set, shift, shopt, source, test, time, trap, "true", type, typeset, ulimit, umask, unalias, unset, wait,

  ack, ag, awk, base32, base64, basename, bat, bc, bunzip2, bzip2, cal, cat, chgrp, chmod, chown, cksum, clear, cmp, col,
  column, comm, cp, csplit, cut, date, dd, df, diff, dig, dirname, dos2unix, du, egrep, env, envsubst, expand, expr, eza,
  fd, fgrep, file, find, fmt, fold, free, gawk, grep, groups, gunzip, gzip, head, hexdump, host, hostname, iconv, id,
  install, join, jq, less, ln, locale, ls, lsblk, lscpu, lsof, man, md5sum, mkdir, mktemp, more, mv, netstat, nl, nproc,
  nslookup, numfmt, od, openssl, paste, patch, pgrep, pidof, ping, printenv, ps, readlink, realpath, rev, rg, rm, rmdir,
  sed, seq, sha1sum, sha256sum, sha512sum, shasum, shuf, sleep, sort, split, ss, stat, strings, sync, tac, tail, tar, tee,
  top, touch, tput, tr, tree, truncate, tty, uname, uniq, unlink, unzip, uptime, uuidgen, wc, whereis, which, whoami,
  xargs, xxd, xz, "yes", yq, zcat, zip, zstd, curl, wget, http, https, xh,

  bash, sh, zsh, dash, python, python3, node, ruby, perl, php, java, javac, cc, gcc, g++, clang, rustc, tsc, tsx, cmake,
  ctest, ninja, meson, bazel, gmake, just, task, mage, turbo, nx, invoke, poe, tox, nox, venv, json.tool, http.server,
  unittest, pytest, coverage, mypy, pyright, ruff, black, isort, flake8, pylint, gofmt, goimports, golangci-lint,
  staticcheck, govulncheck, rustfmt, eslint, prettier, biome, stylelint, jest, vitest, mocha, playwright, cypress, vite,
  next, astro, webpack, esbuild, rollup, postcss, tailwindcss, sass, rimraf, rspec, rubocop, jekyll, htmlproofer, phpunit,
  shellcheck, shfmt, actionlint, hadolint, yamllint, markdownlint, markdownlint-cli2, tflint, kustomize, opa, regal,
  conftest, pandoc, convert, magick, cwebp, ffmpeg, pg_dump, pg_isready, mysqldump, ssh-agent, ssh-add, ssh-keygen,
  cloc, tokei, scc, trivy, grype, syft, tfsec, checkov, terrascan, semgrep, bandit, gitleaks, kubeconform, kubeval,
  kube-linter, kube-score, cfn-lint, ansible-lint, terraform-docs, yamlfmt, dprint, oxlint, typos, codespell, cspell,
  vale, lychee, htmltest, pagefind, ava, tap, karma, bats, behave, cucumber, ginkgo, gotestsum, pest, phpstan,
  create-vite, create-vue, create-rsbuild, degit,
]
