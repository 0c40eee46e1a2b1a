# For each language, ignore matches comments and quoted text. A statement has an
# effect if start is followed by one of that effect's patterns.
languages:
  sql:
    ignore: '(?s)''(?:[^'']|'''')*''|--[^\n]*|/\*.*?\*/'
    start: '(?im)(^|[;()]|\bbegin\b|\banalyze\b)\s*'
    destroys:
      - 'drop\s+(table|database|schema|keyspace|owned|tablespace)\b'
      - 'truncate\s+[^\s(]'
      - 'delete\s+from\b'
      - 'alter\s+table\b[^;]*\bdrop\s+(column|partition)\b'
      - '\.restore\b'
    writes:
      - 'insert\s+(into|ignore|or|overwrite)\b'
      - 'update\s+[^;]*\bset\b'
      - '(delete\s+from|replace\s+into|comment\s+on|set\s+(global|password))\b'
      - '(alter|create|drop|truncate|grant|revoke|merge|upsert|call|exec|execute|do|rename)\s+[^\s(]'
      - '(reindex|vacuum|refresh|optimize|kill|flush|source|load|import|restore)\s+[^\s(]'
      - 'vacuum\s*(;|$)'
      - '\\?copy\s+[\w."]+\s*(\([^)]*\))?\s*from\b'
      - '\\ir?\s'
      - 'select\s+(pg_terminate_backend|pg_cancel_backend|setval)\b'
    reads:
      - '(select|with|show|describe|desc|explain|pragma|table|values)\s'
      - '[\\.][a-z]'
  redis:
    ignore: '"[^"]*"'
    start: '(?im)^\s*'
    destroys:
      - '(flushall|flushdb|shutdown)\b'
    writes:
      - '(flush\w+|shutdown|m?set\w*|psetex|getset|getdel|del|unlink|append|(in|de)cr\w*|p?expire(at)?|persist)\b'
      - '(rename\w*|move|copy|restore|migrate|swapdb|publish|eval(sha)?|fcall|replicaof|slaveof)\b'
      - '(h(m?set\w*|del|incr\w+)|b?[lr](push\w*|pop\w*|set|rem|trim|insert|move)|s(add|rem|pop|move))\b'
      - '(z(add|rem\w*|incrby|pop\w+)|x(add|del|trim|ack|group)|(pf|geo)add|json\.(set|del))\b'
      - '(config\s+(set|rewrite)|client\s+kill|script\s+flush|acl\s+(set|del)user|cluster\s+(reset|forget|failover))\b'
    reads: ['\S']
  mongo:
    ignore: '"(?:[^"\\]|\\.)*"|''(?:[^''\\]|\\.)*''|//[^\n]*'
    start: ""
    destroys:
      - '\.(dropDatabase|drop)\s*\('
      - '\.(deleteMany|remove)\s*\(\s*(\{\s*\})?\s*\)'
      - '\b(dropDatabase|drop)\s*:'
    writes:
      - '\.(insert|update|delete|remove|replace|drop|create|rename|save|bulkWrite)\w*\s*\('
      - '\.(findOneAnd|findAndModify|grant|revoke|shutdown)\w*\s*\('
      - '\$(out|merge)\b'
      - '\bload\s*\('
    reads: ['\bdb\b', '\bshow\s', '\brs\.']
