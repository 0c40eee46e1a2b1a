# changes lists the subcommands that write to the database. They need approval
# when the database is on another machine.
tools:
  prisma:
    changes: [migrate deploy, migrate dev, migrate resolve, db push, db seed, db execute]
    destructive: [migrate reset]
    when:
      db push: [{class: destructive, with: [--force-reset, --accept-data-loss]}]
  drizzle-kit:
    changes: [push, migrate, "push:pg", "push:mysql"]
    destructive: [drop]
    when:
      push: [{class: destructive, with: [--force]}]
  knex:
    changes: ["migrate:latest", "migrate:up", "migrate:down", "migrate:rollback", "seed:run"]
    when:
      "migrate:rollback": [{class: destructive, with: [--all]}]
  sequelize: &sequelize
    changes: ["db:migrate", "db:migrate:undo", "db:seed", "db:seed:all", "db:create"]
    destructive: ["db:drop", "db:migrate:undo:all", "db:seed:undo:all"]
  sequelize-cli: *sequelize
  typeorm: &typeorm
    changes: ["migration:run", "migration:revert", "schema:sync", query]
    destructive: ["schema:drop"]
  typeorm-ts-node-commonjs: *typeorm
  mikro-orm: {changes: ["migration:up", "migration:down"], destructive: ["schema:drop", "schema:fresh", "migration:fresh"]}
  rails: &rails
    changes: ["db:migrate", "db:rollback", "db:seed", "db:setup", "db:prepare", "db:create", runner]
    secret_access: ["credentials:show", "credentials:edit", "credentials:fetch"]
    when:
      "*":
        - class: destructive
          does: drops or empties the database
          with: [
            "db:drop", "db:drop:all", "db:reset", "db:purge", "db:truncate_all", "db:migrate:reset", "db:schema:load",
            "db:structure:load", "db:seed:replant",
          ]
          unless: [RAILS_ENV=test]
      console: &waits [{class: opaque, does: waits for input that passes no hook, reads_terminal: true, unless: [-c, --command, --execute]}]
      c: *waits
      dbconsole: *waits
  rake: *rails
  manage.py: &django
    changes: [migrate, loaddata, createsuperuser]
    destructive: [flush, reset_db, reset_schema]
    when:
      migrate: [{class: destructive, does: drops the app's tables, with: [zero], unless: [--plan]}]
      shell: *waits
      dbshell: *waits
  django-admin: *django
  django: *django
  alembic: {changes: [upgrade, downgrade, stamp], destructive: [downgrade base], dry_run: [--sql]}
  flask: {changes: [db upgrade, db downgrade], destructive: [db downgrade base]}
  artisan:
    changes: [migrate, "migrate:rollback", "db:seed"]
    destructive: ["migrate:fresh", "migrate:reset", "migrate:refresh", "db:wipe"]
    dry_run: [--pretend]
    when: {tinker: *waits}
  console:
    changes: ["doctrine:migrations:migrate", "doctrine:schema:update"]
    destructive: ["doctrine:database:drop", "doctrine:schema:drop", "doctrine:fixtures:load"]
  wp: {destructive: [db reset, db drop, db clean, site empty]}
  drush: {destructive: [sql-drop, "sql:drop", site-install, "site:install"]}
  flyway: {changes: [migrate, undo, repair, baseline], when: {"*": [{class: destructive, with: [clean]}]}}
  liquibase: {changes: [update, rollback, rollback-count], destructive: [dropAll, drop-all]}
  migrate:
    changes: [up, down, goto, force, drop]
    when:
      "*": [{class: destructive, with: [drop, -all]}, {class: destructive, matching: ' down$'}]
  goose: {changes: [up, up-to, down, down-to, redo, reset], when: {"*": [{class: destructive, with: [reset]}]}}
  dbmate: {changes: [up, migrate, down, rollback], destructive: [drop]}
  sqlx: {changes: [migrate run, migrate revert], destructive: [database drop, database reset, db drop, db reset]}
  diesel: {changes: [migration run, migration revert, migration redo], destructive: [database reset, database drop]}
  sea-orm-cli: {changes: [migrate up], destructive: [migrate fresh, migrate reset, migrate refresh]}
  sqitch: {changes: [deploy, rebase], destructive: [revert]}
  hasura: {changes: [migrate apply, metadata apply, seed apply, deploy], destructive: [metadata clear]}
  node-pg-migrate: {changes: [up, down, redo]}
  payload: {changes: [migrate, "migrate:down"], destructive: ["migrate:fresh", "migrate:reset", "migrate:refresh"]}
  kysely: {changes: ["migrate:latest", "migrate:up", "migrate:down", "migrate:rollback", migrate latest, "seed:run"]}
  mix: {changes: [ecto.migrate, ecto.rollback, ecto.create, ecto.setup]}
  dotnet: {changes: [ef database update]}
  dotnet-ef: {changes: [database update], destructive: [database drop]}
  ace:
    changes: ["migration:run", "migration:rollback", "db:seed"]
    destructive: ["migration:fresh", "migration:reset", "migration:refresh", "db:wipe", "db:truncate"]
  medusa: {changes: ["db:migrate", "db:rollback", "db:setup"]}
  aerich: {changes: [upgrade, downgrade]}
  yoyo: {changes: [apply, rollback, reapply]}
  tern: {changes: [migrate]}
  graphile-migrate: {changes: [migrate, watch, commit], destructive: [reset]}
  dbt: {external_write: [run, build, seed, snapshot, run-operation]}
  dropdb: &drops {destructive: ["*"]}
  dropuser: *drops
  pg_dropcluster: *drops
  pg_resetwal: *drops
  createdb: &changes {changes: ["*"]}
  createuser: *changes
  pg_restore:
    changes: [-d, --dbname]
    when:
      "*": [{class: destructive, does: drops what it restores, with: [-c, --clean], also: [-d, --dbname]}]
  pg_ctl: {destructive: [stop, kill]}
  pgloader: *changes
  mysqlimport: *changes
  mysqladmin: {changes: [create, password, kill], when: {"*": [{class: destructive, with: [drop, shutdown]}]}}
  mongorestore: &mongo
    changes: ["*"]
    when:
      "*": [{class: destructive, does: drops what it loads, with: [--drop]}]
  mongoimport: *mongo
  kafka-topics: &kafka
    changes: [--create, --alter, --delete, --add, --remove, --execute]
    when:
      "*": [{class: destructive, with: [--delete]}]
  kafka-topics.sh: *kafka
  kafka-configs: *kafka
  kafka-configs.sh: *kafka
  kafka-acls: *kafka
  kafka-acls.sh: *kafka
  kafka-consumer-groups: *kafka
  kafka-consumer-groups.sh: *kafka
  kafka-delete-records: *drops
  kafka-delete-records.sh: *drops
  kafka-console-producer: *changes
  kafka-console-producer.sh: *changes
