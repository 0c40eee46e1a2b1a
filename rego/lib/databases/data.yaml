host_flags: [-h, --host, --hostname, -host, --server, -S, --bootstrap-server]

# The first group of each pattern is a host.
address_patterns:
  - '^(?:--?[\w-]+=)?(?:jdbc:)?[a-z][\w+]*://(?:[^/]*@)?(?:tcp\()?(\[[^\]]*\]|[^:/?;,)]*)'
  - '(?:^|\s)host=(\S+)'
  - '@tcp\(([^:)]+)'
  - '^([\w-]+(?:\.[\w-]+){2,})(?::\d+)?/\w+$'

languages:
  sql:
    ignore: '(?s)''(?:[^'']|'''')*''|--[^\n]*|/\*.*?\*/'
    destroys: >-
      (?im)(^|;|\bbegin\b)\s*(drop\s+(table|database|schema|keyspace|owned|tablespace)\b|truncate\s+\S|delete\s+from\b|alter\s+table\b[^;]*\bdrop\s+(column|partition)\b|\.restore\b)
    writes: >-
      (?im)(^|[;()]|\bbegin\b|\banalyze\b)\s*(insert\s+(into|ignore|or|overwrite)\b|update\s+[^;]*\bset\b|delete\s+from\b|(alter|create|drop|truncate|grant|revoke|merge|upsert|call|exec|execute|do|rename|reindex|vacuum|refresh|optimize|kill|flush|source|load|import|restore)\s+[^\s(]|replace\s+into\b|comment\s+on\b|set\s+(global|password)\b|vacuum\s*(;|$)|\\?copy\s+[\w."]+\s*(\([^)]*\))?\s*from\b|\\ir?\s|select\s+(pg_terminate_backend|pg_cancel_backend|setval)\b)
    reads: '(?im)(^|;)\s*((select|with|show|describe|desc|explain|pragma|table|values)\s|[\\.][a-z])'
  redis:
    ignore: '"[^"]*"'
    destroys: '(?im)^\s*(flushall|flushdb|shutdown)\b'
    writes: >-
      (?im)^\s*(flush\w+|shutdown|m?set\w*|psetex|getset|getdel|del|unlink|append|(in|de)cr\w*|p?expire(at)?|persist|rename\w*|move|copy|restore|migrate|swapdb|h(m?set\w*|del|incr\w+)|b?[lr](push\w*|pop\w*|set|rem|trim|insert|move)|s(add|rem|pop|move)|z(add|rem\w*|incrby|pop\w+)|x(add|del|trim|ack|group)|(pf|geo)add|publish|eval(sha)?|fcall|config\s+(set|rewrite)|client\s+kill|script\s+flush|acl\s+(set|del)user|replicaof|slaveof|cluster\s+(reset|forget|failover)|json\.(set|del))(\s|$)
    reads: '\S'
  mongo:
    ignore: '"(?:[^"\\]|\\.)*"|''(?:[^''\\]|\\.)*''|//[^\n]*'
    destroys: '\.(dropDatabase|drop)\s*\(|\.(deleteMany|remove)\s*\(\s*(\{\s*\})?\s*\)|\b(dropDatabase|drop)\s*:'
    writes: >-
      \.(insert|update|delete|remove|replace|drop|create|rename|save|bulkWrite|findOneAnd|findAndModify|grant|revoke|shutdown)\w*\s*\(|\$(out|merge)\b|\bload\s*\(
    reads: '\bdb\b|\bshow\s|\brs\.'
