# A change to this list counts once a person has approved it.
packages: [zod]
