package inline

import (
	"cmp"
	"slices"
	"strings"
)

// clientCall turns the calls of well-known client libraries into the commands
// that do the same, so that one policy covers both.
func (r *reader) clientCall(s site) (value, bool) {
	target := s.receiver.fields["target"]
	switch {
	case s.from("boto3") && (s.function == "client" || s.function == "resource"):
		return value{origin: s.owner + ".client", fields: map[string]value{"target": s.at(0, "service_name")}}, true
	case s.from("boto3") && strings.HasSuffix(s.owner, "client"):
		operation := strings.ReplaceAll(strings.Replace(s.function, "upload_file", "put_object", 1), "_", "-")
		service := r.convert(target, func(name string) string { return strings.Replace(name, "s3", "s3api", 1) })
		r.exec([]value{text("aws"), service, text(operation)}, arguments{})
	case s.from("redis", "ioredis") && strings.HasPrefix(s.function, "flush"):
		r.exec([]value{text("redis-cli"), text(strings.ToLower(s.function))}, arguments{})
	case s.from("sqlalchemy") && s.function == "text":
		return s.at(0), true
	default:
		return r.databaseCall(s)
	}
	return value{}, true
}

// clientOf returns the program that stands for the library to which a call belongs.
func clientOf(s site) string {
	s.owner += "." + s.function // A module may itself be called.
	switch {
	case s.from("sqlite3", "sqlite", "aiosqlite", "better-sqlite3", "bun:sqlite"):
		return "sqlite3"
	case s.from("psycopg", "psycopg2", "asyncpg", "sqlalchemy", "pg", "@prisma/client", "PrismaClient"):
		return "psql"
	case s.from("pymysql", "MySQLdb", "mysql", "mysql2", "mysql2/promise"):
		return "mysql"
	case s.from("pymongo", "mongodb"):
		return "mongosh"
	}
	return ""
}

// databaseCall handles the functions that open a database or send it a statement.
func (r *reader) databaseCall(s site) (value, bool) {
	client := clientOf(s)
	if client == "" {
		return value{}, false
	}
	is := func(functions ...string) bool { return slices.Contains(functions, s.function) }
	target, isOpen := s.receiver.fields["target"]
	statement := s.at(0)
	switch {
	case !isOpen && is("connect", "create_engine", "create_pool", "createConnection", "createPool", "Client", "Pool",
		"Database", "better-sqlite3", "MongoClient", "PrismaClient"):
		origin := cmp.Or(s.owner, s.function) + ".client"
		return value{origin: origin, fields: map[string]value{"target": r.databaseOf(s, client)}}, true
	case client == "mongosh" && is("drop_database", "dropDatabase", "drop_collection", "dropCollection", "drop"):
		statement = text("db.dropDatabase()")
	case client == "mongosh":
		return value{}, false
	case is("deleteMany") && len(statement.fields) == 0:
		statement = text("DELETE FROM " + s.owner[strings.LastIndexByte(s.owner, '.')+1:])
	case is("drop_all"):
		statement = text("DROP TABLE everything")
	case !is("execute", "executemany", "executescript", "exec", "query", "run", "prepare", "$executeRawUnsafe"),
		len(statement.texts) == 0:
		return value{}, false
	}
	words := []value{text(client), target, statement}
	switch {
	case strings.HasPrefix(r.one(target), "sqlite:"):
		file := strings.TrimPrefix(strings.TrimPrefix(r.one(target), "sqlite://"), "/")
		words = []value{text("sqlite3"), text(cmp.Or(file, ":memory:")), statement}
	case client != "sqlite3":
		flag := map[string]string{"psql": "-c", "mysql": "-e", "mongosh": "--eval"}[client]
		words = []value{text(client), target, text(flag), statement}
	}
	r.exec(words, arguments{})
	return value{}, true
}

// databaseOf returns the file or the address that a connection is opened with.
func (r *reader) databaseOf(s site, client string) value {
	if address, ok := s.get(-1, "connectionString", "dsn", "uri", "url"); ok {
		return address
	}
	if host, ok := s.get(-1, "host"); ok && client != "sqlite3" {
		return r.combine(text("db://"), host, concatenate)
	}
	return s.at(0)
}
