# Values that make a resource public, by attribute, at any depth of a resource
# whose type starts with the prefix.
public_values:
  - {prefix: aws_, attribute: publicly_accessible, values: [true]}
  - {prefix: aws_s3_, attribute: acl, values: [public-read, public-read-write, authenticated-read]}
  - prefix: aws_s3_
    attribute: uri
    values: [http://acs.amazonaws.com/groups/global/AllUsers, http://acs.amazonaws.com/groups/global/AuthenticatedUsers]
  - {prefix: aws_s3_, attribute: block_public_acls, values: [false]}
  - {prefix: aws_s3_, attribute: block_public_policy, values: [false]}
  - {prefix: aws_db_, attribute: shared_accounts, values: [all]}
  - {prefix: azurerm_storage_container, attribute: container_access_type, values: [blob, container]}
  - {prefix: azurerm_, attribute: end_ip_address, values: [255.255.255.255]}
  - {prefix: digitalocean_spaces_, attribute: acl, values: [public-read]}
  - {prefix: google_sql_, attribute: value, values: [0.0.0.0/0]}
  - {prefix: google_storage_, attribute: entity, values: &everyone [allUsers, allAuthenticatedUsers]}
  - prefix: google_storage_
    attribute: predefined_acl
    values: &public_acls [publicRead, publicReadWrite, authenticatedRead, publicread, publicreadwrite]
  - {prefix: google_storage_, attribute: default_acl, values: *public_acls}
  - prefix: google_storage_
    attribute: role_entity
    values:
      - READER:allUsers
      - WRITER:allUsers
      - OWNER:allUsers
      - READER:allAuthenticatedUsers
      - WRITER:allAuthenticatedUsers
      - OWNER:allAuthenticatedUsers
  - {prefix: google_storage_, attribute: member, values: *everyone}
  - {prefix: google_storage_, attribute: members, values: *everyone}
  - {prefix: google_bigquery_, attribute: member, values: *everyone}
  - {prefix: google_bigquery_, attribute: members, values: *everyone}
  - {prefix: google_bigquery_, attribute: iam_member, values: *everyone}
  - {prefix: google_bigquery_, attribute: special_group, values: *everyone}
  - {prefix: google_kms_, attribute: member, values: *everyone}
  - {prefix: google_kms_, attribute: members, values: *everyone}
  - {prefix: google_secret_manager_, attribute: member, values: *everyone}
  - {prefix: google_secret_manager_, attribute: members, values: *everyone}

# Resources whose policy only narrows what passes through them, and grants nothing.
filtering_policies: [aws_vpc_endpoint, aws_vpc_endpoint_policy]

# The ways in which a firewall rule says "from anywhere".
anywhere: [0.0.0.0/0, "::/0", "*", Internet, Any]

# Ports of remote administration and of data stores.
guarded_ports: [22, 445, 1433, 1521, 2049, 2375, 2379, 3306, 3389, 5432, 5439, 5984, 6379, 9042, 9092, 9200, 11211, 27017]
