import sys

from topkcrawl.cli import main

sys.exit(main())
