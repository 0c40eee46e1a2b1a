package facts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

const (
	heads = "refs/heads/"
	tags  = "refs/tags/"
)

// push works out what a git push would send, by the rules of git-push(1).
type push struct {
	*call
	repo   *world.Repository
	config world.Config
	// branch is the current branch, or "" if that is not known.
	branch string
	Push
}

// gitConfig returns the settings of a git command, with those that it is given
// by -c, and whether they are all known.
func (c *call) gitConfig(repo *world.Repository) (config world.Config, known bool) {
	config = world.Config{}
	if repo != nil {
		var err error
		config, err = repo.Config(c.ctx)
		known = err == nil && !c.args.Has("--config-env")
	}
	for _, setting := range c.args.Options["-c"] {
		key, value, _ := strings.Cut(setting, "=")
		config.Add(key, value)
		known = known && shell.Known(setting)
	}
	for name := range maps.Keys(c.Env) {
		known = known && !strings.HasPrefix(name, "GIT_CONFIG")
	}
	return config, known
}

// findPush gives a git push its refs, and the branch that is its target.
func (c *call) findPush(command *Command) {
	p := &push{call: c, repo: c.gitRepository(), Push: Push{Known: !c.isRemote(), Repository: command.Cwd,
		Refs: []PushedRef{}}}
	var configured bool
	if p.config, configured = c.gitConfig(p.repo); p.repo != nil {
		p.Repository = p.repo.Top
		if p.Known = configured; !c.earlier.branch {
			p.branch = p.repo.Branch(c.ctx)
		}
	}
	specs := c.args.Operands[1:]
	if len(specs) > 0 {
		p.Remote, specs = specs[0], specs[1:]
	}
	p.Remote = cmp.Or(p.Remote, strings.Join(c.args.Options["--repo"], ""),
		p.config.Get("branch."+p.branch+".pushremote"),
		p.config.Get("remote.pushdefault"), p.config.Get("branch."+p.branch+".remote"), "origin")
	p.Known = p.Known && shell.Known(strings.Join(c.Words[1:], "")) && !c.args.Has("--prune")
	p.addAll(specs)
	c.contact(p.config, p.Remote, "POST")

	p.Remote = c.session.Spell(withoutLogin(p.Remote))
	if !p.Known {
		p.Refs = []PushedRef{}
	}
	command.Push, command.TargetKind = p.Push, BranchTarget
	for _, ref := range p.Refs {
		// Of several branches, the default one matters most.
		if branch, ok := strings.CutPrefix(ref.Destination, heads); ok &&
			(command.Target == "" || branch == c.found.Git.DefaultBranch) {
			command.Target = branch
		}
	}
}

func (p *push) addAll(specs []string) {
	switch {
	case p.args.Has("--mirror") || p.config.IsOn("remote."+p.Remote+".mirror"):
		p.add("+refs/*:refs/*")
	case p.args.Has("--all", "--branches"):
		p.add(heads + "*:" + heads + "*")
	case len(specs) == 0 && !p.args.Has("--tags"):
		p.addDefault()
	}
	for i := 0; i < len(specs); i++ {
		switch spec := specs[i]; {
		case spec == "tag" && i+1 < len(specs):
			i++
			p.add(tags + specs[i])
		case p.args.Has("-d", "--delete"):
			p.add(":" + spec)
		default:
			p.add(spec)
		}
	}
	if p.args.Has("--tags") {
		p.add(tags + "*:" + tags + "*")
	} else if (p.args.Has("--follow-tags") || p.config.IsOn("push.followtags")) && !p.args.Has("--no-follow-tags") {
		p.addFollowingTags()
	}
}

// addDefault adds what a push with no refspec sends.
func (p *push) addDefault() {
	p.Known = p.Known && p.repo != nil && !p.earlier.gitConfig
	if specs := p.config["remote."+p.Remote+".push"]; len(specs) > 0 {
		for _, spec := range specs {
			p.add(spec)
		}
		return
	}
	switch p.config.Get("push.default") {
	case "nothing":
	case "matching":
		p.add(":")
	case "upstream", "tracking":
		p.add("HEAD:" + cmp.Or(p.config.Get("branch."+p.branch+".merge"), heads+p.branch))
		p.Known = p.Known && p.branch != ""
	default:
		p.add("HEAD")
	}
}

// addFollowingTags adds the tags that may go along. Which of them the remote
// lacks cannot be told without asking it.
func (p *push) addFollowingTags() {
	for _, ref := range slices.Clone(p.Refs) {
		if ref.Source != "" {
			for _, tag := range p.refs("--merged="+ref.Source, tags) {
				p.Refs = append(p.Refs, PushedRef{Source: tag, Destination: tag})
			}
		}
	}
}

// refs lists refs. The list does not hold after a command that may add one.
func (p *push) refs(selection ...string) []string {
	if p.repo == nil || p.earlier.history || p.earlier.branch {
		p.Known = false
		return nil
	}
	refs, err := p.repo.Refs(p.ctx, selection...)
	p.Known = p.Known && err == nil
	return refs
}

// add adds the refs of one refspec.
func (p *push) add(spec string) {
	spec, forced := strings.CutPrefix(spec, "+")
	forced = forced || p.args.Has("-f", "--force", "--force-with-lease")
	if spec == ":" {
		spec = heads + "*:" + heads + "*"
	}
	source, destination, named := strings.Cut(spec, ":")
	if strings.Contains(source, "*") {
		for _, ref := range p.refs() {
			if to, ok := mapRef(source+":"+cmp.Or(destination, source), ref); ok {
				p.Refs = append(p.Refs, PushedRef{Source: ref, Destination: to, Forced: forced})
			}
		}
		return
	}
	full := p.fullName(source)
	switch {
	case !named:
		destination = p.mapped(source, full)
	case strings.HasPrefix(full, tags) && !strings.HasPrefix(destination, "refs/"):
		destination = tags + destination
	default:
		destination = p.qualified(destination)
	}
	p.Known = p.Known && destination != "" && !strings.HasPrefix(spec, "^")
	if strings.HasPrefix(full, "refs/") && p.repo != nil && p.repo.HasRef(p.ctx, full) {
		source = full
	}
	p.Refs = append(p.Refs, PushedRef{Source: source, Destination: destination, Forced: forced})
}

// fullName returns the ref that a source names, or "" if it is no ref.
func (p *push) fullName(source string) string {
	switch {
	case source != "HEAD" && source != "@":
		return p.qualified(source)
	case p.branch == "":
		return ""
	}
	return heads + p.branch
}

// qualified returns a ref's full name. A name is a branch unless it is a tag here,
// or the line makes that tag.
func (p *push) qualified(name string) string {
	switch {
	case name == "" || name == "HEAD" || strings.ContainsAny(name, "~^@*"):
		return ""
	case strings.HasPrefix(name, "refs/"):
		return name
	case strings.HasPrefix(name, "heads/") || strings.HasPrefix(name, "tags/"):
		return "refs/" + name
	case p.repo != nil && p.repo.HasRef(p.ctx, tags+name) && !p.repo.HasRef(p.ctx, heads+name),
		slices.ContainsFunc(p.calls[:p.index], func(c *call) bool {
			return c.args.Name == "git.tag" && slices.Contains(c.args.Operands[1:], name)
		}):
		return tags + name
	}
	return heads + name
}

// mapped returns where a refspec with no destination goes.
func (p *push) mapped(source, full string) string {
	if source == "HEAD" || source == "@" {
		return full
	}
	for _, spec := range p.config["remote."+p.Remote+".push"] {
		if to, ok := mapRef(strings.TrimPrefix(spec, "+"), full); ok {
			return p.qualified(to)
		}
	}
	if mode := p.config.Get("push.default"); mode == "upstream" || mode == "tracking" {
		// A branch that the line makes may track any other.
		p.Known = p.Known && !p.earlier.branch && !p.earlier.gitConfig
		return cmp.Or(p.config.Get("branch."+strings.TrimPrefix(full, heads)+".merge"), full)
	}
	return full
}

// mapRef returns the destination that a refspec gives to a ref.
func mapRef(spec, ref string) (string, bool) {
	source, destination, ok := strings.Cut(spec, ":")
	before, after, isPattern := strings.Cut(source, "*")
	if !isPattern {
		return destination, ok && (source == ref || heads+source == ref)
	}
	middle, starts := strings.CutPrefix(ref, before)
	middle, ends := strings.CutSuffix(middle, after)
	return strings.Replace(destination, "*", middle, 1), ok && starts && ends
}
