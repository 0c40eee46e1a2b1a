# Flags that hand statements to a client.
statement_flags: [-c, --command, -e, --execute, --eval, -f, --file, -i, -q, -Q, --query, --pipe, --import, -init, -cmd]

# language names the patterns in lib/databases. file marks a database that is a
# local file, and hosted one that is never on this machine.
tools:
  psql: &sql {language: sql}
  pgcli: *sql
  mysql: *sql
  mariadb: *sql
  mycli: *sql
  mysqlsh: *sql
  usql: *sql
  sqlcmd: *sql
  sqlplus: *sql
  cqlsh: *sql
  clickhouse-client: *sql
  clickhouse: *sql
  cockroach: *sql
  trino: *sql
  snowsql: &hosted {language: sql, hosted: true}
  snow: *hosted
  sqlite3: &file {language: sql, file: true}
  sqlite: *file
  litecli: *file
  duckdb: *file
  redis-cli: &redis
    language: redis
    when:
      "*":
        - {class: destructive, does: deletes keys wholesale, with: [del, DEL, unlink, UNLINK], operand_prefixes: ["$"]}
  valkey-cli: *redis
  keydb-cli: *redis
  mongosh: &mongo {language: mongo}
  mongo: *mongo
  sqlite-utils: {language: sql, file: true, destructive: [drop-table]}
  influx: {remote: true, destructive: [delete, bucket delete]}
  atlas: {remote: true, harmless: [migrate new, migrate diff, migrate hash, migrate lint]}
  rabbitmqctl: {destructive: [reset, force_reset, purge_queue, delete_queue, delete_vhost, stop, stop_app]}
  rabbitmqadmin: {remote: true}
  nats: {remote: true, external_write: [pub]}
  rpk: {remote: true, external_write: [topic produce]}
  celery: {destructive: [purge]}
  kcat: {when: {"*": [{class: external_write, with: [-P]}]}}
