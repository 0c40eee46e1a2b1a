# METADATA
# title: Paths
# description: Questions about the elements of input.paths.
package gatepost.lib.paths

# METADATA
# description: The path lies in the project, one of its worktrees or an added folder.
in_workspace(path) if path.zone in {"project", "worktree", "added"}

# METADATA
# description: The action writes, moves or deletes the path.
changed(path) if path.access in {"write", "move", "delete"}

# METADATA
# description: The path as a person would write it.
label(path) := path.name if path.zone == "project"

else := trim_suffix(concat("/", ["~", path.name]), "/.") if path.zone == "home"

else := path.path

# METADATA
# description: The path is the folder or lies below it. Both are absolute.
within(path, folder) if startswith(concat("", [path, "/"]), concat("", [folder, "/"]))

# METADATA
# description: >-
#   A shell wildcard pattern could match the name. Unlike glob.match, it is
#   never an error for the pattern to be malformed.
could_match(pattern, name) if {
	escaped := regex.replace(replace(pattern, "**/", ""), `[.+()|^$\\{}]`, `\$0`)
	expression := concat("", ["^", strings.replace_n({"*": "[^/]*", "?": ".", "[!": "[^"}, escaped), "$"])
	regex.is_valid(expression)
	regex.match(expression, name)
}

# METADATA
# description: >-
#   One of the globs matches the name, and none of those that start with ! does.
#   The glob content/** covers the folder content itself.
selected(name, globs) if {
	_matches(name, [pattern | some pattern in globs; not startswith(pattern, "!")])
	not _matches(name, [trim_prefix(pattern, "!") | some pattern in globs; startswith(pattern, "!")])
}

_matches(name, patterns) if {
	some pattern in patterns
	some spelling in [name, concat("", [name, "/"])]
	glob.match(pattern, ["/"], spelling)
}
