package main_test

import data.main

_messages(tags, body) := {f.msg | some f in found} if {
	found := main.deny with input as {"front_matter": {"tags": tags}, "body": body, "body_line": 1}
}

test_a_good_post if _messages(["tea"], "Brew it for three minutes.") == set()

test_a_misspelt_tag if _messages(["homlab"], "") == {`the tag "homlab" is not allowed`}

test_leftovers if {
	_messages([], "Certainly! Here is the post.\nTODO") == {
		`"Certainly! Here" is left over from a chat`,
		`"TODO" is placeholder text`,
	}
}
