"""The database's schema: numbered modules, each with a `migrate(db)`, applied in order."""
