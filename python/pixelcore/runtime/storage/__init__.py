"""World files. docs/format.md describes them, and nothing outside this package touches one."""
