from deskhand.cli.main import main

raise SystemExit(main())
