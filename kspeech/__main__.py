from kspeech.cli import main

main()
