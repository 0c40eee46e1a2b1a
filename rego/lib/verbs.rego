# METADATA
# title: Verbs
# description: Tells reading from changing by the words of a subcommand or a tool's name.
package gatepost.lib.verbs

# METADATA
# description: >-
#   The first verb among lower-case words. One that is often a noun, like the
#   release in "release list", counts only when there is no other.
first(words) := verbs[0] if {
	verbs := [word | some word in words; not word in data.lib.verbs.nouns; _is_verb(word)]
}

else := verbs[0] if verbs := [word | some word in words; _is_verb(word)]

# METADATA
# description: The verb creates, changes, sends or deletes something.
writes(verb) if verb in data.lib.verbs.writes

# METADATA
# description: The verb only looks.
reads(verb) if verb in data.lib.verbs.reads

_is_verb(word) if word in data.lib.verbs.reads

_is_verb(word) if word in data.lib.verbs.writes
