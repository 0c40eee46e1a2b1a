reads: [
  access, analyse, analysis, analyze, ask, audit, autocomplete, browse, calculate, can, cat, check, checks, compare,
  completion, convert, count, current, debug, describe, details, detect, diagnose, diff, discover, docs, doctor,
  download, du, echo, enrich, estimate, events, exists, explain, explore, export, extract, fetch, filter, find,
  format, get, grep, has, head, health, healthcheck, help, history, hover, info, inspect, is, lint, list, locate, log,
  logs, lookup, ls, match, me, metadata, metrics, outline, overview, parse, peek, ping, plan, preview, print, ps,
  pull, query, read, recall, recommend, render, resolve, retrieve, scan, schema, scrape, screenshot, search, select,
  show, simulate, snapshot, stat, statistics, stats, status, suggest, summarise, summarize, summary, tail, test,
  think, top, translate, tree, usage, validate, verify, version, view, wait, watch, whoami,
]

writes: [
  abandon, abort, accept, acknowledge, activate, add, allocate, alter, annotate, append, apply, approve, archive,
  assign, associate, attach, authorize, backup, ban, block, book, broadcast, buy, cancel, capture, change, charge,
  clear, close, comment, commit, complete, configure, confirm, connect, copy, cordon, cp, create, deactivate,
  deallocate, decline, del, delete, demote, deploy, deprecate, deregister, destroy, detach, disable, disassociate,
  disconnect, dismiss, dispatch, down, downgrade, drain, drop, edit, empty, enable, enqueue, erase, evict, exec,
  execute, expire, failover, finalize, flush, follow, fork, forward, grant, import, increment, insert, install,
  invalidate, invite, invoke, join, kick, kill, label, launch, leave, lock, manage, mark, mb, merge, migrate, mk,
  mkdir, modify, move, mutate, mute, mv, new, notify, overwrite, patch, pause, pay, pin, place, post, poweroff,
  promote, provision, prune, publish, purchase, purge, push, put, rb, react, reboot, rebuild, recreate, redeploy,
  refund, regenerate, register, reject, release, reload, remove, rename, renew, reopen, replace, replay, reply, rerun,
  reschedule, resend, reset, resize, respond, restart, restore, resume, retry, revert, revoke, rm, roll, rollback,
  rotate, run, save, scale, schedule, scp, sell, send, set, share, ship, shutdown, sign, ssh, star, start, stop,
  store, submit, subscribe, suspend, swap, switch, sync, tag, taint, teardown, terminate, toggle, transfer,
  transition, trash, trigger, truncate, tweet, unarchive, unassign, undelete, undeploy, undo, uninstall, unlink,
  unlock, unpin, unpublish, unregister, unset, unsubscribe, untag, up, update, upgrade, upload, upsert, void, vote,
  wipe, withdraw, write, yank,
]

# Verbs that also name a group of subcommands, or a thing.
nouns: [
  access, audit, backup, block, book, change, charge, check, checks, comment, commit, connect, current, debug,
  details, docs, events, export, extract, filter, format, health, history, import, info, label, lock, log, logs,
  match, me, metadata, metrics, new, pin, place, plan, post, preview, pull, query, refund, release, render, resolve,
  run, scale, schedule, schema, share, snapshot, ssh, stats, status, store, summary, sync, tag, test, transfer, tree,
  trigger, tweet, usage, version,
]

# Flags whose value is never a verb, whatever it says.
value_flags: [
  -a, -e, -g, -n, -o, -p, -R, -s, --app, --body, --branch, --cluster, --config, --context, --env, --environment,
  --filter, --format, --message, --name, --namespace, --org, --output, --profile, --project, --query, --region,
  --repo, --resource-group, --scope, --search, --service, --site, --stack, --stage, --state, --team, --title, --zone,
]

# Groups of subcommands whose names end like a verb.
groups: [record-set, record-sets, availability-set, scale-set, rule-set, change-set, instance-set, disk-encryption-set]
