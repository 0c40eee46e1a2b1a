package powershell

import (
	"path"
	"slices"
	"strings"
)

// fileCmdlet knows the cmdlets that act on files and on the items of other drives.
func fileCmdlet(name string) behaviour {
	const (
		at       = "<path> literalpath|pspath|lp "
		filters  = "filter include exclude force! credential "
		encoding = "encoding asbytestream! stream nonewline! passthru! "
	)
	switch name {
	case "remove-item":
		return behaviour{at + filters + "recurse! stream", (*cmdlet).removeItem}
	case "copy-item", "move-item":
		return behaviour{
			at + filters + "<destination> recurse! container! passthru! tosession fromsession",
			(*cmdlet).copyItem,
		}
	case "rename-item":
		return behaviour{at + "<newname> force! passthru!", (*cmdlet).renameItem}
	case "new-item", "mkdir":
		return behaviour{"<path> name itemtype|type value|target force! credential", (*cmdlet).newItem}
	case "set-content", "add-content", "clear-content", "set-item", "clear-item":
		return behaviour{at + "<value> " + filters + encoding, (*cmdlet).setContent}
	case "out-file", "tee-object", "export-csv", "export-clixml", "start-transcript":
		return behaviour{"<path|filepath> literalpath|pspath|lp value|inputobject append! force! noclobber! width " +
			"variable notypeinformation! delimiter depth " + encoding, (*cmdlet).setContent}
	case "get-content", "import-csv", "import-clixml", "import-powershelldatafile", "format-hex":
		return behaviour{at + filters + encoding + "totalcount|first|head tail|last readcount delimiter wait! raw! " +
			"header count offset", (*cmdlet).getContent}
	case "get-childitem":
		return behaviour{at + "<filter> include exclude recurse|s|r! depth force! name! attributes followsymlink! " +
			"directory|ad! file|af! hidden|ah|h! readonly|ar! system|as!", (*cmdlet).getChildItem}
	case "get-item", "resolve-path", "convert-path", "get-itemproperty", "get-itempropertyvalue":
		return behaviour{at + "<name> " + filters + "relative! stream", (*cmdlet).getItem}
	case "test-path", "get-filehash", "get-acl", "get-authenticodesignature":
		return behaviour{at + filters + "pathtype|type algorithm isvalid! newerthan olderthan", (*cmdlet).testPath}
	case "set-itemproperty", "new-itemproperty", "remove-itemproperty", "clear-itemproperty", "rename-itemproperty",
		"set-acl", "unblock-file":
		return behaviour{at + "<name> <value> propertytype|type aclobject newname " + filters, (*cmdlet).setProperty}
	case "select-string":
		return behaviour{"<pattern> " + at + "inputobject raw! simplematch! casesensitive! quiet! list! noemphasis! " +
			"include exclude notmatch! allmatches! encoding context", (*cmdlet).selectString}
	case "compress-archive", "expand-archive":
		return behaviour{at + "<destinationpath> compressionlevel update! force! passthru!", (*cmdlet).archive}
	case "join-path":
		return behaviour{"<path> <childpath> <additionalchildpath> resolve!", (*cmdlet).joinPath}
	case "split-path":
		return behaviour{at + "qualifier! noqualifier! parent! leaf! leafbase! extension! resolve! isabsolute!",
			(*cmdlet).splitPath}
	case "new-temporaryfile":
		return behaviour{"", func(c *cmdlet) { c.emit(c.files(c.capture(nil, "mktemp"))) }}
	}
	return behaviour{}
}

// subject returns the paths that a cmdlet is given by any of its parameters.
func (c *cmdlet) subject() value {
	if c.has("literalpath") {
		return c.concat(c.values["literalpath"], c.values["path"])
	}
	return c.orInput("path")
}

// action is what happens to an item, in the words of reg.
type action string

const (
	querying action = "query"
	adding   action = "add"
	deleting action = "delete"
)

// onDisk returns the paths that are files, and acts on those of other drives.
func (c *cmdlet) onDisk(names []string, act action) []string {
	if act != querying && c.whatIf() {
		return nil
	}
	return slices.DeleteFunc(names, func(name string) bool {
		switch driveOf(name) {
		case "":
			return false
		case registryDrive:
			words := []string{"reg", string(act), registryKey(name)}
			if property := c.flatten(c.values["name"]); strings.Contains(c.name, "itemproperty") && property != "" {
				words = append(words, "/v", property)
			}
			c.emit(c.capture(nil, words...))
		case certificateDrive:
			if act != querying {
				c.quietly(nil, Wrapper, c.name, strings.ReplaceAll(name, "/", `\`))
			}
		case environmentDrive:
			c.environmentItem(withinDrive(name), act)
		case sessionDrive:
			if it, _ := c.values["value"].sole(); it.kind == block {
				c.functions[strings.ToLower(withinDrive(name))] = it.script
			}
			c.emit(c.unknown())
		}
		return true
	})
}

// matching returns patterns for the files that -Filter and -Include select among
// those of a path, or below it.
func (c *cmdlet) matching(name string, below bool) (patterns []string) {
	filters := c.texts(c.values["include"])
	if len(filters) == 0 {
		filters = c.texts(c.values["filter"])
	}
	dir, leaf := path.Split(name)
	switch isPattern := strings.ContainsAny(leaf, "*?") && strings.Trim(leaf, "*") != ""; {
	case isPattern && len(filters) == 0:
		filters = []string{leaf}
	case !strings.ContainsAny(leaf, "*?"):
		dir = strings.TrimSuffix(name, "/") + "/"
	}
	if below && !strings.HasSuffix(dir, "**/") {
		dir += "**/"
	}
	if len(filters) == 0 && below {
		return []string{strings.TrimSuffix(dir, "/")}
	} else if len(filters) == 0 {
		return []string{dir + "*"}
	}
	for _, filter := range filters {
		patterns = append(patterns, dir+c.path(filter))
	}
	return patterns
}

// selected returns the files that a cmdlet acts on.
func (c *cmdlet) selected(names []string, act action) (selected []string) {
	names = c.onDisk(names, act)
	if !c.has("filter") && !c.has("include") {
		return names
	}
	for _, name := range names {
		selected = append(selected, c.matching(name, c.may("recurse"))...)
	}
	return selected
}

// withFiles follows a program on files, if there are any.
func (c *cmdlet) withFiles(names []string, words ...string) {
	if len(names) > 0 {
		c.quietly(nil, operandsAfter(words, names)...)
	}
}

// operandsAfter puts -- before names, if one of them looks like a flag.
func operandsAfter(words, names []string) []string {
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "-") }) {
		words = append(words, "--")
	}
	return append(words, names...)
}

func (c *cmdlet) removeItem() {
	names, recursive := c.paths(c.subject()), c.may("recurse")
	if c.piped && len(c.subject().items()) == 0 {
		names = []string{c.session.Derive("$input")} // It came from something that was not followed.
	}
	// With more operands PowerShell refuses, but they show what was meant.
	for _, arg := range c.rest {
		names = append(names, c.paths(arg.value)...)
		recursive = recursive || arg.flag != ""
	}
	if len(c.rest) > 0 {
		recursive = recursive || slices.Contains(names, "/s") || slices.Contains(names, "/S")
		names = slices.DeleteFunc(names, func(name string) bool { return oneOf(strings.ToLower(name), "/s /q /f") })
	}
	flags := "-"
	if recursive && (!c.has("filter") && !c.has("include") || !c.onlyExtensions()) {
		flags += "r"
	}
	if c.may("force") {
		flags += "f"
	}
	c.withFiles(c.selected(names, deleting), strings.Fields(strings.TrimSuffix("rm "+flags, " -"))...)
}

// onlyExtensions reports whether the filters are all like *.log, which name files.
func (c *cmdlet) onlyExtensions() bool {
	return !slices.ContainsFunc(c.texts(c.concat(c.values["filter"], c.values["include"])), func(filter string) bool {
		return !strings.HasPrefix(filter, "*.")
	})
}

// perItem returns a parameter's value, which a block may compute for each input.
func (c *cmdlet) perItem(name string) (v value) {
	if it, _ := c.values[name].sole(); it.kind != block {
		return c.values[name]
	}
	c.withItem(c.element(), func() { v = c.mayRun(c.values[name]) })
	return v
}

func (c *cmdlet) copyItem() {
	if c.piped && !c.has("destination") && c.has("path") {
		c.values["destination"], c.values["path"] = c.values["path"], nil
	}
	words, act := []string{"cp"}, querying
	if c.name == "move-item" {
		words, act = []string{"mv"}, deleting
	} else if c.may("recurse") {
		words = append(words, "-r")
	}
	targets := c.paths(c.perItem("destination"))
	if len(targets) == 0 {
		targets = []string{"."}
	}
	sources := c.selected(c.paths(c.subject()), act)
	for _, target := range c.onDisk(targets, adding) {
		if c.has("tosession") {
			words[0], target = "scp", "session:"+target
		}
		for _, source := range sources {
			c.withFiles([]string{source, target}, slices.Clip(words)...)
		}
	}
}

func (c *cmdlet) renameItem() {
	if c.piped && !c.has("newname") {
		c.values["newname"], c.values["path"] = c.values["path"], nil
	}
	for _, name := range c.onDisk(c.paths(c.subject()), adding) {
		for _, newName := range c.paths(c.perItem("newname")) {
			c.withFiles([]string{name, joinPaths(parentOf(name), c.leafOf(newName))}, "mv")
		}
	}
}

func (c *cmdlet) newItem() {
	made := c.values["path"]
	if c.has("name") {
		made = c.joinAll(made, c.values["name"])
	}
	names := c.onDisk(c.paths(made), adding)
	switch itemType := c.word("itemtype"); {
	case c.name == "mkdir" || strings.HasPrefix(itemType, "d") || itemType == "container":
		c.withFiles(names, "mkdir", "-p")
	case strings.HasPrefix(itemType, "s") || strings.HasPrefix(itemType, "j") || strings.HasPrefix(itemType, "h"):
		for _, name := range names {
			for _, target := range c.paths(c.files(c.values["value"])) {
				c.withFiles([]string{target, name}, "ln", "-sT")
			}
		}
	case c.has("value") || c.piped || c.may("force"):
		c.writeFiles(names, c.orInput("value"), false)
	default:
		c.withFiles(names, "touch")
	}
	c.emit(c.files(textList(names)))
}

func (c *cmdlet) getChildItem() {
	roots := c.paths(c.subject())
	if len(roots) == 0 {
		roots = c.paths(text("."))
	}
	var patterns, keys []string
	for _, root := range roots {
		if driveOf(root) == registryDrive || driveOf(root) == certificateDrive {
			keys = append(keys, root+"/*")
		}
	}
	roots = c.onDisk(roots, querying)
	for _, root := range roots {
		patterns = append(patterns, c.matching(root, c.may("recurse") || c.has("depth"))...)
	}
	c.withFiles(roots, "ls")
	found := c.files(textList(append(patterns, keys...)))
	if c.may("name") {
		found = c.property(found, "name")
	}
	if len(patterns)+len(keys) > 0 {
		c.emit(found)
	}
}

func (c *cmdlet) getItem() {
	names := c.paths(c.subject())
	keys := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return c.name != "get-item" || driveOf(name) != registryDrive
	})
	names = c.selected(names, querying)
	c.withFiles(names, "ls", "-d")
	if found := c.files(textList(append(names, keys...))); len(found.items()) > 0 {
		c.emit(found.unwrapped())
	}
}

func (c *cmdlet) testPath() {
	files := slices.DeleteFunc(c.paths(c.subject()), func(name string) bool { return driveOf(name) != "" })
	c.withFiles(files, "ls", "-d")
	c.emit(c.unknown())
}

func (c *cmdlet) setProperty() {
	act := adding
	if strings.HasPrefix(c.name, "remove") || strings.HasPrefix(c.name, "clear") {
		act = deleting
	}
	c.withFiles(c.onDisk(c.paths(c.subject()), act), "chmod", "u+w")
}

func (c *cmdlet) archive() {
	sources := c.onDisk(c.paths(c.subject()), adding)
	targets := c.paths(c.values["destinationpath"])
	if len(targets) == 0 {
		targets = []string{"."}
	}
	for _, target := range targets {
		if c.name == "compress-archive" {
			c.withFiles(sources, "zip", "-r", target)
		} else {
			c.withFiles(sources, "unzip", "-d", target)
		}
	}
}
