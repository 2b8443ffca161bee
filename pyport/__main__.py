"""python -m pyport"""

from pyport.cli import main

main()
