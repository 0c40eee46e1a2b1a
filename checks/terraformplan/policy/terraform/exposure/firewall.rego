package terraform.exposure

_open_ports(type, values) := {sprintf("%s from %s", [_describe(ports), source]) |
	some rule in _inbound(type, values)
	some source in rule.sources
	source in data.terraform.exposure.anywhere
	some ports in rule.ports
	some port in data.terraform.exposure.guarded_ports
	ports[0] <= port
	port <= ports[1]
}

# Each provider's inbound rules, as sources and ranges of ports.
default _inbound(_, _) := []

_inbound(type, values) := [_aws_rule(rule) | some rule in values.ingress] if {
	type in {"aws_security_group", "aws_default_security_group"}
}

_inbound("aws_security_group_rule", values) := [_aws_rule(values)] if values.type == "ingress"

_inbound("aws_vpc_security_group_ingress_rule", values) := [_aws_rule(values)]

_inbound("google_compute_firewall", values) := [rule |
	object.get(values, "direction", null) != "EGRESS"
	object.get(values, "disabled", null) != true
	some allowed in values.allow
	lower(allowed.protocol) in {"tcp", "udp", "all", "6", "17"}
	rule := {"sources": _all(values, ["source_ranges"]), "ports": _ranges(_all(allowed, ["ports"]))}
]

_inbound("azurerm_network_security_group", values) := [_azure_rule(rule) | some rule in values.security_rule]

_inbound("azurerm_network_security_rule", values) := [_azure_rule(values)]

_aws_rule(rule) := {
	"sources": _all(rule, ["cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4", "cidr_ipv6"]),
	"ports": _aws_ports(rule, _all(rule, ["protocol", "ip_protocol"])),
}

_aws_ports(_, protocols) := {_every_port} if protocols & {"-1", "all"} != set()

_aws_ports(rule, protocols) := {[rule.from_port, rule.to_port]} if protocols & {"tcp", "udp", "6", "17"} != set()

_azure_rule(rule) := {
	"sources": _all(rule, ["source_address_prefix", "source_address_prefixes"]),
	"ports": _ranges(_all(rule, ["destination_port_range", "destination_port_ranges"])),
} if {
	[rule.direction, rule.access] == ["Inbound", "Allow"]
	rule.protocol in {"Tcp", "Udp", "*"}
}

_every_port := [0, 65535]

# Ranges are written as "22" or "20-30". A star, or none at all, means every port.
_ranges(written) := {_every_port} if {
	written - {"*"} == set()
} else := {[min(bounds), max(bounds)] |
	some range in written
	bounds := [to_number(digits) | some digits in regex.find_n(`\d+`, range, 2)]
}

_describe(ports) := "every port" if {
	ports == _every_port
} else := sprintf("port %d", [ports[0]]) if {
	ports[0] == ports[1]
} else := sprintf("ports %d-%d", ports)

# The values of attributes that each hold one value, a list or nothing.
_all(values, attributes) := {value |
	some attribute in attributes
	some value in _list(values[attribute])
	not value in {null, ""}
}

_list(value) := value if {
	is_array(value)
} else := [value]
