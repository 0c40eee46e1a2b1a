# The JSON-RPC methods that only read.
reading_methods: '^(initialize|ping|[\w/]+[/.](list|get|read)|(\w+_)?(get|list)[A-Z]\w*|eth_(call|blockNumber|chainId))$'
