# Deleting one of these, or everything in it, is denied.
vital_folders: [
  /, /bin, /boot, /dev, /etc, /home, /lib, /lib32, /lib64, /media, /mnt, /opt, /proc, /root, /run, /sbin, /snap, /srv,
  /sys, /usr, /usr/bin, /usr/lib, /usr/local, /usr/sbin, /usr/share, /var, /var/lib, /var/log, /Applications,
  /Library, /System, /Users, /Volumes, /etc/passwd, /etc/shadow, "",
]
# So is a recursive delete of a path that matches this.
vital_pattern: >-
  ^(/private)?/(etc|boot|bin|sbin|lib|lib64|usr|var/lib|System)/|^/(home|Users)/[^/]+$|(?i:^[a-z]:/(windows|program files|users$|$))

# Folders that tools generate, wherever they lie.
generated_anywhere: [
  node_modules, bower_components, __pycache__, __pypackages__, .pytest_cache, .mypy_cache, .ruff_cache, .hypothesis,
  .tox, .nox, .eggs, .venv, venv, .ipynb_checkpoints, htmlcov, .next, .nuxt, .output, .svelte-kit, .astro, .angular,
  .vite, .turbo, .nx, .parcel-cache, .docusaurus, .expo, .cache, .sass-cache, .jekyll-cache, .nyc_output,
  .eslintcache, .stylelintcache, .pnpm-store, .npm, .terraform, .terragrunt-cache, .serverless, .aws-sam, cdk.out,
  .gradle, .dart_tool, .build, .stack-work, dist-newstyle, .zig-cache, zig-out, zig-cache, DerivedData, Pods, _gen,
  _site, _build, _dist, _vendor, .hugo_cache, hugo_cache, .hugo_build.lock, hugo_stats.json, storybook-static,
  playwright-report, test-results, .DS_Store, Thumbs.db, .coverage, .tmp, .temp, CMakeFiles, CMakeCache.txt,
  .pagefind, _pagefind, .wrangler, .netlify, .vercel, .swc, .rollup.cache, .webpack, .phpunit.cache, .bundle, .direnv,
  __MACOSX, nohup.out, .lycheecache, .gatsby-cache, lcov-report, .reports, .benchmarks, .pytype, .pyre, .kotlin,
  .cxx, .dub, .elixir_ls, elm-stuff, .shadow-cljs, .cpcache, .quarto, .nitro, .vinxi, .open-next, blob-report,
]
# Folders that tools generate, unless they lie within one of source_folders.
generated_outside_source: [
  build, builds, dist, out, output, target, bin, obj, coverage, vendor, deps, tmp, temp, cache, logs, log, generated,
]
source_folders: [
  content, layouts, archetypes, assets, static, data, i18n, src, source, internal, cmd, pkg, lib, scripts, .github,
]
generated_suffixes: [
  .pyc, .pyo, ".py[co]", ".py[cod]", .egg-info, .egg, .whl, .o, .a, .so, .obj, .class, .out, .test, .prof, .log, .tmp,
  .temp, .bak, .orig, .rej, .swp, .swo, "~", .tsbuildinfo, .map, .aux, .pid, .cache, .gcov, .gcda, .gcno,
  .coverprofile, .tfplan, .min.js, .min.css,
]
generated_patterns:
  # public is Hugo's output at the top of a site, but source in most web applications.
  - '^((site|docs|website|blog|www|hugo|(themes/[^/]+/)?exampleSite)/)?public(/|$)'
  - '^(resources|site|env)$'
  - '^(cmake-)?(build|dist)[-_]'
  - '(^|/)(\.?coverage\.|npm-debug\.log|\.yarn/cache|\.vitepress/(dist|cache))'
  - '\.log\.\*$'
  - '^(tmp|temp)[-_.*]'
  # In a container or on another machine.
  - '^/(tmp|var/(tmp|cache|lib/apt/lists))/'
