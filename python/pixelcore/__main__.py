from pixelcore.cli import main

raise SystemExit(main())
