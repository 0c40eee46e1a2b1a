# What may follow deploy, publish or release in the name of a task that ships.
targets: ["", prod, production, staging, live, site, docs, all, latest, next, beta, canary, patch, minor, major]
