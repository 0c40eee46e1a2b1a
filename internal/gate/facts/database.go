package facts

import (
	"cmp"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

// databaseVariables returns the variables in which migration tools look for their
// database, unless their settings name others.
func databaseVariables() []string {
	return []string{
		"DATABASE_URL", "DIRECT_URL", "DATABASE_URI", "DB_URL", "POSTGRES_URL", "POSTGRES_PRISMA_URL", "MYSQL_URL",
		"SQLALCHEMY_DATABASE_URI", "SQLALCHEMY_DATABASE_URL", "MONGODB_URI", "TURSO_DATABASE_URL", "GOOSE_DBSTRING",
		"FLYWAY_URL", "PGHOST", "DB_HOST", "DATABASE_HOST", "POSTGRES_HOST", "MYSQL_HOST",
	}
}

// loadedEnv returns the environment files or configurations that a wrapper or a
// flag loads for what the command starts. A file is named by its whole path.
func (c *call) loadedEnv() (sources []string) {
	files := c.args.Options["--env-file"]
	switch c.name {
	case "dotenv", "dotenv-cli", "dotenvx", "env-cmd":
		files = slices.Concat(files, c.args.Options["-e"], c.args.Options["-f"])
		for _, name := range c.args.Options["-c"] {
			files = append(files, ".env."+name, ".env")
		}
		if len(files) == 0 {
			files = []string{".env"}
		}
	case "doppler", "infisical":
		return []string{cmp.Or(c.option("-c", "--config", "--env"), c.name)}
	case "railway": // It lends the variables of the linked environment, which is production unless one is named.
		return []string{cmp.Or(c.option("-e", "--environment"), "production")}
	}
	for _, file := range files {
		sources = append(sources, c.places.Resolve(c.Dir, file))
	}
	return sources
}

// sourcedEnv returns the environment files that the line has loaded into its shell.
func (c *call) sourcedEnv() (files []string) {
	for _, p := range c.found.Paths[:c.earlier.paths] {
		if p.Access == Use && p.Command != NoCommand && isEnvFile(p.Path) &&
			(c.calls[p.Command].args.Name == "source" || c.calls[p.Command].reach == handedOver) {
			files = append(files, p.Path)
		}
	}
	return files
}

// findDatabase finds the host of a database command. Of a connection string only
// the host is kept.
func (c *call) findDatabase(command *Command, readsEnvFiles bool) {
	sources := slices.Concat(c.sourcedEnv(), c.envSources)
	for _, source := range sources {
		command.EnvSources = append(command.EnvSources, c.session.Spell(path.Base(source)))
	}
	loaded := c.readEnvFiles(sources)
	lookUp := func(name string) string { return cmp.Or(c.Env[name], loaded[name], c.inherited(name)) }
	hosts := c.hostsInWords(lookUp)
	named := len(hosts) > 0
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		if isDatabaseVariable(name) {
			hosts = append(hosts, hostsInVariable(name, c.expand(c.Env[name], lookUp))...)
		}
	}
	switch {
	case named:
	case readsEnvFiles:
		hosts = append(hosts, c.configuredHosts(lookUp, len(sources) == 0)...)
	case c.args.Name == "psql" || strings.HasPrefix(c.args.Name, "pg_"):
		hosts = append(hosts, hostsInVariable("PGHOST", lookUp("PGHOST"))...)
	}
	if c.container != "" {
		// In a container, a bare name is another container of the same project.
		hosts = slices.DeleteFunc(hosts, func(host string) bool {
			return shell.Known(host) && (!strings.ContainsAny(host, ".:") || host == "host.docker.internal")
		})
	}
	c.aim(command, DatabaseTarget, hosts)
}

// readEnvFiles joins the variables of environment files. A later file wins.
func (c *call) readEnvFiles(files []string) map[string]string {
	variables := map[string]string{}
	for _, file := range files {
		if strings.Contains(file, "/") && c.settingsHold(file) {
			maps.Copy(variables, world.EnvFile(c.world, file))
		}
	}
	return variables
}

// configuredHosts returns the hosts that a migration tool's variables give. With
// useDefaults, those that are not set come from the files that such tools load.
func (c *call) configuredHosts(lookUp func(string) string, useDefaults bool) (hosts []string) {
	names := c.variablesOfSettings()
	for _, name := range names {
		if value := lookUp(name); value != "" {
			useDefaults = false
			hosts = append(hosts, hostsInVariable(name, expandAll(value, lookUp))...)
		}
	}
	if !useDefaults || !c.asksState || c.isRemote() {
		return hosts
	}
	if file := cmp.Or(c.option("-c", "--config"), "alembic.ini"); c.name == "alembic" {
		// What alembic init puts there is usually overridden, and names no real driver.
		if url := world.EnvFile(c.world, c.places.Resolve(c.Dir, file))["sqlalchemy.url"]; !strings.Contains(url,
			"%(") {
			hosts = append(hosts, hostsInAddress(strings.TrimPrefix(url, "driver://"))...)
		}
	}
	if c.name == "rails" || c.name == "rake" {
		environment := cmp.Or(lookUp("RAILS_ENV"), "development")
		names, urls := world.RailsDatabase(c.world, c.places.Resolve(c.Dir, "config/database.yml"), environment)
		for _, name := range names {
			hosts = append(hosts, hostsInVariable("HOST", name)...)
		}
		for _, url := range urls {
			hosts = append(hosts, hostsInAddress(url)...)
		}
	}
	found := false
	for dir := c.places.Resolve("/", c.Dir); !found && shell.Known(dir); dir = path.Dir(dir) {
		for _, file := range c.defaultEnvFiles(dir) {
			variables := world.EnvFile(c.world, c.copiedFrom(file))
			for _, name := range names {
				found = found || variables[name] != ""
				value := expandAll(variables[name], func(name string) string { return variables[name] })
				hosts = append(hosts, hostsInVariable(name, value)...)
			}
		}
		found = found || dir == c.places.Root || !isWithin(dir, c.places.Root)
	}
	return hosts
}

// copiedFrom returns the file that the line has copied to a path, or else the path.
func (c *call) copiedFrom(file string) string {
	if part, ok := c.session.Sole(c.written[file]); ok && part.File != "" {
		return part.File
	}
	return file
}

func (c *call) defaultEnvFiles(dir string) []string {
	for name, value := range c.Env {
		if strings.HasSuffix(name, "_ENV") && c.places.Exists(dir+"/.env."+value) {
			return []string{dir + "/.env." + value, dir + "/.env." + value + ".local"}
		}
	}
	if c.name == "prisma" && !c.places.Exists(dir+"/prisma.config.ts") {
		return []string{dir + "/.env", dir + "/prisma/.env"}
	}
	return []string{dir + "/.env", dir + "/.env.local", dir + "/.env.development", dir + "/.env.development.local"}
}

// variablesOfSettings returns the variables that the tool's own settings name for
// its database, or else the usual ones.
func (c *call) variablesOfSettings() (names []string) {
	file := ""
	switch c.name {
	case "prisma":
		file = cmp.Or(c.option("--schema"), "prisma/schema.prisma")
	case "drizzle-kit":
		file = cmp.Or(c.option("--config"), "drizzle.config.ts")
	}
	if file != "" && !c.isRemote() {
		settings, _ := c.places.ReadFile(c.places.Resolve(c.Dir, file), MaxScriptBytes)
		for _, after := range strings.Split(strings.NewReplacer(`env("`, "\x00", "env.", "\x00").Replace(settings),
			"\x00")[1:] {
			name := after[:len(after)-len(strings.TrimLeft(after, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"))]
			if strings.Contains(name, "UR") || strings.Contains(name, "HOST") || strings.Contains(name, "CONN") {
				names = append(names, name)
			}
		}
	}
	if names == nil {
		return databaseVariables()
	}
	return names
}

// expandAll fills in the variables that a value of an environment file refers to.
func expandAll(value string, lookUp func(string) string) string {
	return os.Expand(value, func(name string) string {
		name, fallback, _ := strings.Cut(name, ":-")
		return cmp.Or(lookUp(name), fallback)
	})
}

// expand fills in the unknown parts of a word that are variables with a value.
func (c *call) expand(word string, lookUp func(string) string) string {
	var filled strings.Builder
	for _, r := range word {
		text := string(r)
		if part, ok := c.session.Sole(text); ok && len(part.Producers) > 0 && c.pickedValue(part) != "" {
			text = c.pickedValue(part)
		} else if ok && len(part.Variables) == 1 && part.Spelling == "$"+part.Variables[0] {
			text = cmp.Or(lookUp(part.Variables[0]), text)
		}
		filled.WriteString(text)
	}
	return filled.String()
}

func (c *call) hostsInWords(lookUp func(string) string) (hosts []string) {
	for _, flag := range [...]string{"-h", "--host", "--hostname", "-host", "--server", "-S", "--bootstrap-server"} {
		for _, value := range c.args.Options[flag] {
			hosts = append(hosts, hostsInVariable("HOST", c.expand(value, lookUp))...)
		}
	}
	if c.name == "cqlsh" && len(c.args.Operands) > 0 {
		hosts = append(hosts, c.args.Operands[0])
	}
	for _, word := range c.Words[1:] {
		if flag, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(flag, "-") {
			word = value
		}
		if !shell.Known(word) {
			word = c.expand(word, lookUp)
		}
		hosts = append(hosts, hostsInAddress(word)...)
	}
	return hosts
}

func isDatabaseVariable(name string) bool {
	words := []string{"DATABASE", "DB", "PG", "SQL", "MONGO", "REDIS", "FLYWAY", "GOOSE", "DSN", "POSTGRES",
		"DIRECT_URL"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// hostsInVariable reads a value that is a host or a connection string.
func hostsInVariable(name, value string) []string {
	switch {
	case value == "":
		return nil
	case !strings.Contains(name, "HOST"):
		return hostsInAddress(value)
	case strings.HasPrefix(value, "/"):
		return []string{""}
	}
	value, _, _ = strings.Cut(strings.TrimPrefix(value, "tcp:"), ",")
	return []string{hostOf(value)}
}

// hostsInAddress reads a connection string: a URL, name=value pairs, the form of
// Go's MySQL driver, or host/database. Other text has no hosts.
func hostsInAddress(text string) (hosts []string) {
	first, _, spaced := strings.Cut(text, " ")
	scheme, rest, isURL := strings.Cut(strings.TrimPrefix(first, "jdbc:"), "://")
	_, inner, isDriver := strings.Cut(first, "@tcp(")
	switch {
	case isDriver:
		inner, _, _ = strings.Cut(inner, ")")
		return []string{hostOf(inner)}
	case isURL && !strings.ContainsAny(scheme, `.('"=`) && scheme != "file" && !strings.HasPrefix(scheme, "sqlite"):
		// A password may hold any character, so the host follows the last @.
		address, query, _ := strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
		address, _, _ = strings.Cut(strings.ReplaceAll(address, ";", "/"), "/")
		for one := range strings.SplitSeq(address, ",") {
			hosts = append(hosts, hostOf(one))
		}
		text = strings.ReplaceAll(query, "&", " ")
	case !spaced && strings.Count(first, "/") == 1 && strings.Count(path.Dir(first), ".") >= 2 &&
		first[0] != '.' && path.Ext(first) == "":
		return []string{hostOf(first)}
	case !strings.Contains(first, "="):
		return nil
	}
	for pair := range strings.FieldsSeq(text) {
		if key, value, _ := strings.Cut(pair, "="); key == "host" || key == "hostaddr" {
			hosts = append(hosts, hostsInVariable("HOST", value)...)
		}
	}
	return hosts
}
