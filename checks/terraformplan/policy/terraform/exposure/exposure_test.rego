package terraform.exposure_test

import data.terraform.exposure

_changed(type, before, after) := openings if {
	resource := {"address": "r", "type": type, "change": {"actions": [], "before": before, "after": after}}
	found := exposure.deny with input.resource_changes as [resource]
	openings := {trim_prefix(f.message, "r would be open to the world: ") | some f in found}
}

_created(type, after) := _changed(type, null, after)

_tcp(from, to, cidr) := {"protocol": "tcp", "from_port": from, "to_port": to, "cidr_blocks": [cidr]}

test_public_values if {
	_created("aws_db_instance", {"publicly_accessible": true}) == {"publicly_accessible is true"}
	_created("aws_s3_bucket_acl", {"acl": "public-read"}) == {"acl is public-read"}
	_created("google_storage_bucket_iam_binding", {"members": ["user:a", "allUsers"]}) == {"members is allUsers"}

	networks := {"ip_configuration": [{"authorized_networks": [{"value": "0.0.0.0/0"}]}]}
	_created("google_sql_database_instance", {"settings": [networks]}) == {"value is 0.0.0.0/0"}
}

test_private_values_and_public_services_pass if {
	_created("aws_db_instance", {"publicly_accessible": false}) == set()
	_created("google_cloud_run_service_iam_member", {"member": "allUsers"}) == set()
}

test_only_new_openings_count if {
	_changed("aws_s3_bucket", {"acl": "public-read"}, {"acl": "public-read", "tags": {}}) == set()
	_changed("aws_s3_bucket", {"acl": "public-read"}, null) == set()
	_changed("aws_s3_bucket", {"acl": "private"}, {"acl": "public-read"}) == {"acl is public-read"}
}

test_policies if {
	open := {"Effect": "Allow", "Principal": {"AWS": ["*"]}}
	found := _created("aws_s3_bucket_policy", {"policy": json.marshal({"Statement": open})})
	found == {"its policy lets any principal in, without a condition"}

	every limit in [{"Effect": "Deny"}, {"Condition": {"IpAddress": {}}}, {"Principal": {"AWS": "1234"}}] {
		_created("aws_s3_bucket_policy", {"policy": json.marshal({"Statement": [object.union(open, limit)]})}) == set()
	}
}

test_an_endpoint_policy_grants_nothing if {
	usual := json.marshal({"Statement": [{"Effect": "Allow", "Principal": "*", "Action": "*", "Resource": "*"}]})
	_created("aws_vpc_endpoint", {"policy": usual}) == set()
	_created("aws_vpc_endpoint_policy", {"policy": usual}) == set()
}

test_cloud_storage if {
	bindings := json.marshal({"bindings": [{"role": "roles/storage.objectViewer", "members": ["allUsers"]}]})
	_created("google_storage_bucket_iam_policy", {"policy_data": bindings}) == {"members is allUsers"}
	_created("google_storage_bucket_iam_policy", {"policy_data": replace(bindings, "allUsers", "user:a")}) == set()
	_created("google_storage_bucket_iam_policy", {"policy_data": null}) == set()
	_created("google_cloud_run_service_iam_policy", {"policy_data": bindings}) == set()
	_created("google_storage_bucket_acl", {"predefined_acl": "publicRead"}) == {"predefined_acl is publicRead"}
	_created("google_storage_bucket_acl", {"predefined_acl": "private", "role_entity": ["OWNER:user-a"]}) == set()
	_created("google_storage_object_acl", {"role_entity": ["READER:allUsers"]}) == {"role_entity is READER:allUsers"}
}

test_aws_firewalls if {
	rules := [_tcp(22, 22, "0.0.0.0/0"), _tcp(5000, 6000, "0.0.0.0/0"), _tcp(443, 443, "0.0.0.0/0")]
	_created("aws_security_group", {"ingress": rules}) == {"port 22 from 0.0.0.0/0", "ports 5000-6000 from 0.0.0.0/0"}
	_created("aws_security_group", {"ingress": [_tcp(22, 22, "10.0.0.0/8")], "egress": rules}) == set()
	_created("aws_security_group_rule", object.union(rules[0], {"type": "egress"})) == set()
	_created("aws_security_group_rule", object.union(rules[0], {"type": "ingress"})) == {"port 22 from 0.0.0.0/0"}
	_created("aws_vpc_security_group_ingress_rule", {"ip_protocol": "-1", "cidr_ipv6": "::/0"}) == {"every port from ::/0"}
	_created("aws_vpc_security_group_ingress_rule", {"ip_protocol": "icmp", "cidr_ipv6": "::/0"}) == set()
}

test_google_firewalls if {
	allow := [{"protocol": "tcp", "ports": ["80", "3389"]}, {"protocol": "udp", "ports": []}, {"protocol": "icmp"}]
	firewall := {"source_ranges": ["0.0.0.0/0"], "allow": allow}
	_created("google_compute_firewall", firewall) == {"port 3389 from 0.0.0.0/0", "every port from 0.0.0.0/0"}
	_created("google_compute_firewall", object.union(firewall, {"disabled": true})) == set()
}

test_azure_firewalls if {
	rule := {
		"direction": "Inbound", "access": "Allow", "protocol": "Tcp",
		"source_address_prefix": "*", "destination_port_range": "", "destination_port_ranges": ["20-25"],
	}
	_created("azurerm_network_security_rule", rule) == {"ports 20-25 from *"}
	_created("azurerm_network_security_group", {"security_rule": [object.union(rule, {"access": "Deny"})]}) == set()
}
