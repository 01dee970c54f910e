"""`python -m linkbench`."""

from linkbench.cli import main

if __name__ == "__main__":
    main()
