package world

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/checksum"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// kubeconfig is the part of a kubeconfig file that says where a command goes.
type kubeconfig struct {
	Current  string `yaml:"current-context"`
	Contexts []struct {
		Name    string
		Context struct{ Cluster string }
	}
	Clusters []struct {
		Name    string
		Cluster struct{ Server string }
	}
}

// Cluster returns the context that kubectl would use and the address of its
// server. context is the one that the command chooses, if any. What the files do
// not say is "". As in kubectl, the first file to set a value wins.
func Cluster(w World, files []string, context string) (name, server string) {
	cluster := ""
	var merged kubeconfig
	for _, file := range files {
		var one kubeconfig
		text, _ := Read(w, file, maxSettings)
		if yaml.Unmarshal([]byte(text), &one) != nil {
			return context, ""
		}
		merged.Current = cmp.Or(merged.Current, one.Current)
		merged.Contexts = append(merged.Contexts, one.Contexts...)
		merged.Clusters = append(merged.Clusters, one.Clusters...)
	}
	name = cmp.Or(context, merged.Current)
	for _, each := range merged.Contexts {
		if each.Name == name {
			cluster = cmp.Or(cluster, each.Context.Cluster)
		}
	}
	for _, each := range merged.Clusters {
		if each.Name == cluster {
			server = cmp.Or(server, each.Cluster.Server)
		}
	}
	return name, server
}

// DockerContext returns the context that Docker would use, given its settings
// folder and the context that the command chooses, and that context's address.
// The address is "" if the folder does not give one.
func DockerContext(w World, dir, context string) (name, address string) {
	if context == "" {
		settings, _ := Read(w, dir+"/config.json", maxSettings)
		context = gjson.Get(settings, "currentContext").Str
	}
	if context == "" || context == "default" {
		return "default", "unix:///var/run/docker.sock"
	}
	meta, _ := Read(w, dir+"/contexts/meta/"+checksum.Of(context)+"/meta.json", maxSettings)
	return context, gjson.Get(meta, "Endpoints.docker.Host").Str
}

// EnvFile returns the variables of an environment file, or nil if there is none.
// The values are for finding a host, and must stay out of the facts.
func EnvFile(w World, file string) map[string]string {
	text, err := Read(w, file, maxSettings)
	if err != nil {
		return nil
	}
	variables := map[string]string{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if !ok || strings.HasPrefix(name, "#") {
			continue
		}
		if value = strings.TrimSpace(value); strings.IndexAny(value, "\"'`") == 0 {
			value, _, _ = strings.Cut(value[1:], value[:1])
		} else {
			value, _, _ = strings.Cut(value, " #")
		}
		variables[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return variables
}

// RailsDatabase returns the hosts and addresses that a database.yml gives one
// environment. The parts that Ruby fills in are left out.
func RailsDatabase(w World, file, environment string) (hosts, urls []string) {
	text, _ := Read(w, file, maxSettings)
	var plain strings.Builder
	for text != "" {
		before, code, _ := strings.Cut(text, "<%")
		plain.WriteString(before)
		_, text, _ = strings.Cut(code, "%>")
	}
	var environments map[string]any
	_ = yaml.Unmarshal([]byte(plain.String()), &environments) // Rails cannot use such a file either.
	settings, _ := environments[environment].(map[string]any)
	// An environment holds the settings of one database, or those of several by name.
	for _, database := range append(slices.Collect(maps.Values(settings)), settings) {
		fields, _ := database.(map[string]any)
		if host, ok := fields["host"].(string); ok {
			hosts = append(hosts, host)
		}
		if url, ok := fields["url"].(string); ok {
			urls = append(urls, url)
		}
	}
	slices.Sort(hosts)
	slices.Sort(urls)
	return hosts, urls
}
