package facts

import (
	"cmp"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

// isLoopback reports whether a host is this machine. Nothing else decides that.
func isLoopback(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().IsLoopback() || address.IsUnspecified()
	}
	return host == "localhost" || host == "127.1" || strings.HasSuffix(host, ".localhost")
}

// findTarget finds where a command really goes.
func (c *call) findTarget() {
	command := &c.found.Commands[c.index]
	command.Loopback = c.loopbackValues()
	switch is := func(kind usage.Kind) bool { return c.args.IsA(kind, c.name) }; {
	case c.args.Name == "git.push" && c.args.Operands[0] == "push":
		c.findPush(command)
	case c.args.Name == "ssh":
		host := c.args.Value(usage.Host)
		command.TargetKind, command.Locality = HostTarget, Remote
		// An option may send the connection elsewhere, or open a tunnel.
		if shell.Known(host) && !c.args.Has("-F", "-L", "-R", "-D", "-W") &&
			!strings.Contains(strings.ToLower(strings.Join(c.args.Options["-o"], " ")), "hostname") {
			command.Target = host[strings.LastIndexByte(host, '@')+1:]
		}
	case is(usage.Network):
		c.aim(command, HostTarget, c.networkHosts())
	case is(usage.Cluster):
		c.findCluster(command)
	case is(usage.Docker):
		c.findDocker(command)
	case is(usage.Database) || is(usage.Migration):
		c.findDatabase(command, is(usage.Migration))
	}
}

// loopbackValues returns the values of flags and variables that are URLs on this machine.
func (c *call) loopbackValues() []string {
	found := []string{}
	add := func(value string) {
		if c.host == "" && strings.Contains(value, "://") && shell.Known(value) && isLoopback(hostOf(value)) {
			found = append(found, value)
		}
	}
	for _, values := range c.args.Options {
		for _, value := range values {
			add(value)
		}
	}
	for _, value := range c.Env {
		add(value)
	}
	slices.Sort(found)
	return found
}

// aim gives a command the one of its hosts that matters most: one on another
// machine, or else one that is not known. "" stands for a socket.
func (c *call) aim(command *Command, kind TargetKind, hosts []string) {
	command.TargetKind, command.Locality = kind, ""
	for _, host := range hosts {
		switch {
		case !shell.Known(host):
			command.Target, command.Locality = "", Unlocated
		case host != "" && !isLoopback(host):
			command.Target, command.Locality = host, Remote
			return
		case command.Locality == "":
			command.Target, command.Locality = cmp.Or(host, "localhost"), Local
		}
	}
	if c.host != "" && command.Locality == Local && kind != DatabaseTarget {
		command.Target, command.Locality = c.session.Spell(c.host), Remote
	}
}

// hostOf returns the host of an address, or "" for a socket.
func hostOf(address string) string {
	if strings.HasPrefix(address, "unix:") || strings.HasPrefix(address, "npipe:") {
		return ""
	}
	if isLoopback(address) {
		return address
	}
	_, host, _ := splitURL(address)
	return host
}

// networkHosts returns the hosts that a network client is told to talk to.
func (c *call) networkHosts() (hosts []string) {
	addresses, operands := []string{}, c.args.Operands
	switch program, _, _ := strings.Cut(c.args.Name, "."); program {
	case "kcat", "kafkacat", "swaks", "mosquitto_pub": //nolint:misspell // It is a program's name.
		addresses = strings.Split(c.option("-b", "--server", "-h", "--host"), ",")
	case "docker":
		registry, _, named := strings.Cut(operands[len(operands)-1], "/")
		if !named || !strings.ContainsAny(registry, ".:") && registry != "localhost" && shell.Known(registry) {
			registry = "docker.io"
		}
		addresses = []string{registry}
	case "nc":
		addresses = operands[:min(1, len(operands))]
	case "socat":
		for _, end := range operands {
			addresses = append(addresses, socatAddress([]string{end}))
		}
	default:
		addresses = slices.DeleteFunc(slices.Clone(operands), func(word string) bool { return !isAddress(word) })
	}
	for _, address := range addresses {
		if host := hostOf(address); host != "" {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// isAddress reports whether a word may be a URL or has the form host:port.
func isAddress(word string) bool {
	before, after, _ := strings.Cut(word, ":")
	return shell.StartsUnknown(word) ||
		after != "" && !strings.ContainsAny(before, " {\"") &&
			(strings.HasPrefix(after, "//") || strings.Trim(after, "0123456789") == "")
}

// inherited returns a variable as the command finds it: set by the line, or else
// in the environment that the agent's commands inherit.
func (c *call) inherited(name string) string {
	if value, ok := c.Env[name]; ok || c.isRemote() || !c.asksState {
		return value
	}
	for _, entry := range c.world.Environ() {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// option returns the last value of any of the flags, or "".
func (c *call) option(flags ...string) (value string) {
	for _, flag := range flags {
		if values := c.args.Options[flag]; len(values) > 0 {
			value = values[len(values)-1]
		}
	}
	return value
}

// settingsHold reports whether files of settings can be read now, and will be the
// same when the command runs.
func (c *call) settingsHold(files ...string) bool {
	return c.asksState && !c.isRemote() && !slices.ContainsFunc(files, func(file string) bool {
		return !shell.Known(file) || len(c.changedEarlier(c.earlier, file, c.index)) > 0
	})
}

func (c *call) findCluster(command *Command) {
	command.TargetKind, command.Locality = ClusterTarget, Unlocated
	context, server := c.option("--context", "--kube-context"), c.option("--server", "--kube-apiserver")
	if c.args.Name == "kubectl" || strings.HasPrefix(c.args.Name, "kubectl.") {
		server = cmp.Or(server, c.option("-s"))
	} else if c.args.Name == "helm" {
		context, server = cmp.Or(context, c.inherited("HELM_KUBECONTEXT")),
			cmp.Or(server, c.inherited("HELM_KUBEAPISERVER"))
	}
	files := filepath.SplitList(cmp.Or(c.option("--kubeconfig"), c.inherited("KUBECONFIG"),
		c.places.Home+"/.kube/config"))
	for i, file := range files {
		files[i] = c.places.Resolve(c.Dir, c.places.ExpandHome(file))
	}
	// These choose another cluster than the context's, so its name would mislead.
	if !shell.Known(context) || server != "" || c.args.Has("--cluster") {
		return
	}
	if c.settingsHold(files...) && (context != "" || !c.earlier.context) {
		context, server = world.Cluster(c.world, files, context)
	}
	if server != "" {
		c.aim(command, ClusterTarget, []string{hostOf(server)})
	}
	command.Target = context
}

func (c *call) findDocker(command *Command) {
	// Only the flags before the subcommand are Docker's own.
	own := c.Words[1:]
	if len(c.args.Operands) > 0 {
		own = own[:max(0, slices.Index(own, c.args.Operands[0]))]
	}
	global := &call{args: usage.Parse("docker", own)}
	address, context := global.option("-H", "--host", "--url"), global.option("-c", "--context")
	if address == "" && context == "" {
		address, context = cmp.Or(c.inherited("DOCKER_HOST"), c.Env["CONTAINER_HOST"]), c.inherited("DOCKER_CONTEXT")
	}
	dir := c.places.Resolve(c.Dir, cmp.Or(global.option("--config"), c.inherited("DOCKER_CONFIG"),
		c.places.Home+"/.docker"))
	if address == "" && strings.HasPrefix(c.name, "docker") && c.settingsHold(dir) && shell.Known(context) &&
		(context != "" || !c.earlier.context) {
		context, address = world.DockerContext(c.world, dir, context)
	}
	if address == "" {
		command.TargetKind, command.Target, command.Locality = DockerTarget,
			c.session.Spell(cmp.Or(context, c.switchedContext())), Unlocated
		return
	}
	if c.aim(command, DockerTarget, []string{hostOf(address)}); command.Locality == Unlocated {
		command.Target = c.session.Spell(hostOf(address))
	}
}

// switchedContext returns the Docker context that the line has chosen, or "".
func (c *call) switchedContext() (context string) {
	for _, other := range c.calls[:c.index] {
		if words := other.args.Operands; other.name == "docker" && len(words) == 3 && words[0] == "context" &&
			words[1] == "use" {
			context = words[2]
		}
	}
	return context
}
