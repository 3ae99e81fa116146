title: "hardsplit"
description: >-
  Trains an NER config on harder splits of a corpus, and reports how far its score falls,
  whether the fall is real, and why.

# Override one like this: spacy project run all . --vars.study wnut17
vars:
  study: "demo"       # a file in configs/studies/
  corpus: ""          # your labelled corpus, in place of the study's
  target: ""          # new text without labels, to forecast the score on
  config: ""          # any spaCy NER config; empty for the study's own
  transformer: ""     # the model of configs/transformer.cfg; empty for roberta-base
  pipeline: ""        # annotates a corpus that lacks morphology; empty for en_core_web_sm
  jobs: 0             # trials at once; 0 for what cores and memory allow
  gpu: -1             # a GPU's number, or several as "0,1"
  scheduler: ""       # the address of a dask scheduler
  speedups: true      # false runs spaCy's and thinc's own code
  blog_study: "blog"  # the study that the blog command runs

directories: ["assets", "configs", "corpus", "metrics", "training"]

# The fetch command downloads those that a study needs. `weasel assets` does not fail on a bad file.
assets:
  # WNUT17: Derczynski et al. 2017, CC BY 4.0
  - dest: "assets/wnut17/wnut17train.conll"
    url: "https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/wnut17train.conll"
    checksum: "c213127d9438fb2c64fe0fabe8644489"
    extra: true
  - dest: "assets/wnut17/emerging.dev.conll"
    url: "https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/emerging.dev.conll"
    checksum: "29ad3845ac26a060fa3eecce3eb6c0fb"
    extra: true
  - dest: "assets/wnut17/emerging.test.annotated"
    url: "https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/emerging.test.annotated"
    checksum: "811aac4001facfa08a1b56ee0a9c094a"
    extra: true
  # CoNLL-2003: Tjong Kim Sang and De Meulder 2003; Reuters text, for research under Reuters' agreement
  - dest: "assets/conll2003/conll2003-train.iob"
    url: "https://raw.githubusercontent.com/ljvmiranda921/vs-split/ab752ae6b7f0df33a8cffbe5ebbf817f05e992cf/examples/assets/conll2003-train.iob"
    checksum: "f05061329980e4b8b98e386587555d60"
    extra: true
  - dest: "assets/conll2003/conll2003-valid.iob"
    url: "https://raw.githubusercontent.com/ljvmiranda921/vs-split/ab752ae6b7f0df33a8cffbe5ebbf817f05e992cf/examples/assets/conll2003-valid.iob"
    checksum: "01195387431e4be8bf8cb24476bdbcef"
    extra: true
  - dest: "assets/conll2003/conll2003-test.iob"
    url: "https://raw.githubusercontent.com/ljvmiranda921/vs-split/ab752ae6b7f0df33a8cffbe5ebbf817f05e992cf/examples/assets/conll2003-test.iob"
    checksum: "122dd9859de58a33b053c7f6059961dc"
    extra: true
  # WikiNEuRal: Tedeschi et al. 2021, CC BY-NC-SA 4.0
  - dest: "assets/wikineural-en/train.conllu"
    url: "https://raw.githubusercontent.com/Babelscape/wikineural/d2e28c770cba2b285e742529ae18ed849e336c65/data/wikineural/en/train.conllu"
    git_blob: "d72b2145a9b101a92eb124f63e11a087202f5c06"
    extra: true
  - dest: "assets/wikineural-en/val.conllu"
    url: "https://raw.githubusercontent.com/Babelscape/wikineural/d2e28c770cba2b285e742529ae18ed849e336c65/data/wikineural/en/val.conllu"
    checksum: "52917ae699757996225e63c1aa26df87"
    extra: true
  - dest: "assets/wikineural-en/test.conllu"
    url: "https://raw.githubusercontent.com/Babelscape/wikineural/d2e28c770cba2b285e742529ae18ed849e336c65/data/wikineural/en/test.conllu"
    checksum: "b5d4c16a7325d31d9ec15809edc512a6"
    extra: true
  - dest: "assets/wikineural-de/val.conllu"
    url: "https://raw.githubusercontent.com/Babelscape/wikineural/d2e28c770cba2b285e742529ae18ed849e336c65/data/wikineural/de/val.conllu"
    checksum: "4289cf3e5371a419a07809747f4dcd09"
    extra: true
  - dest: "assets/wikineural-de/test.conllu"
    url: "https://raw.githubusercontent.com/Babelscape/wikineural/d2e28c770cba2b285e742529ae18ed849e336c65/data/wikineural/de/test.conllu"
    checksum: "cc07b337bd94c87b21411d0dc4dd598b"
    extra: true

workflows:
  all: ["fetch", "convert", "split", "perturb", "train", "evaluate", "report"]

# hardsplit caches by content, so weasel must not skip a command. Each step reads the vars itself,
# because weasel would paste them into the script unescaped.
commands:
  - name: "fetch"
    help: "Download the study's corpora into assets/, or copy them from $HARDSPLIT_DATA, and verify them"
    script:
      - "python -m hardsplit project fetch"
    no_skip: true

  - name: "convert"
    help: "Write the corpora as .spacy files into corpus/"
    script:
      - "python -m hardsplit project convert"
    no_skip: true

  - name: "split"
    help: "Make the splits and their controls in corpus/"
    script:
      - "python -m hardsplit project split"
    no_skip: true

  - name: "perturb"
    help: "Make the perturbed test sets in corpus/"
    script:
      - "python -m hardsplit project perturb"
    no_skip: true

  - name: "train"
    help: "Train each trial that is not in training/ yet"
    script:
      - "python -m hardsplit project train"
    no_skip: true

  - name: "evaluate"
    help: "Store the predictions and counts of each trial on its test sets"
    script:
      - "python -m hardsplit project evaluate"
    no_skip: true

  - name: "report"
    help: "Print the tables, and write them and report.html into metrics/"
    script:
      - "python -m hardsplit project report"
    no_skip: true

  - name: "blog"
    help: "Reproduce the blog's four tables, with its protocol and its model"
    script:
      - "python -m hardsplit project all --study-var blog_study"
    no_skip: true

  - name: "plan"
    help: "List the cached and pending trials"
    script:
      - "python -m hardsplit project train --dry-run"
    no_skip: true

  - name: "clean"
    help: "Remove the trials that no results in metrics/ use"
    script:
      - "python -m hardsplit clean ."
    no_skip: true
