title: "hardsplit"
description: >-
  Trains an NER config on harder splits of a corpus, and reports how far its score falls,
  whether the fall is real, and why.

# Override one like this: spacy project run all . --vars.study wnut17
vars:
  study: "demo"       # a file in configs/studies/
  corpus: ""          # your labelled corpus, in place of the study's
  target: ""          # new text without labels, to forecast the score on
  labelled: ""        # sentences of the target with labels, for the improve command
  config: ""          # any spaCy NER or spancat config; empty for the study's own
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
  # LitBank: Bamman et al. 2019, CC BY 4.0; the first 60 of its 100 books
  - {dest: "assets/litbank/1023_bleak_house_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1023_bleak_house_brat.ann", checksum: "b19ea3c11303767095f5bf0fc5ec3baf", extra: true}
  - {dest: "assets/litbank/1023_bleak_house_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1023_bleak_house_brat.txt", checksum: "2bcb46cb7cb57d220a01d6ba8a457ce6", extra: true}
  - {dest: "assets/litbank/105_persuasion_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/105_persuasion_brat.ann", checksum: "17b7178a5f7c773754e9a7bda7ff3522", extra: true}
  - {dest: "assets/litbank/105_persuasion_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/105_persuasion_brat.txt", checksum: "cfcc93b45a9e7ed1a091ad9c7f154b04", extra: true}
  - {dest: "assets/litbank/1064_the_masque_of_the_red_death_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1064_the_masque_of_the_red_death_brat.ann", checksum: "edc79a2b34fb7f298eb105e1e7329431", extra: true}
  - {dest: "assets/litbank/1064_the_masque_of_the_red_death_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1064_the_masque_of_the_red_death_brat.txt", checksum: "b006ba8ea2ebdf88f5d24175dfc5bd7a", extra: true}
  - {dest: "assets/litbank/110_tess_of_the_durbervilles_a_pure_woman_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/110_tess_of_the_durbervilles_a_pure_woman_brat.ann", checksum: "10b860d22ef1d7a63079c417847a8219", extra: true}
  - {dest: "assets/litbank/110_tess_of_the_durbervilles_a_pure_woman_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/110_tess_of_the_durbervilles_a_pure_woman_brat.txt", checksum: "9f20b3f4167a6b110e9650ca3f8e3602", extra: true}
  - {dest: "assets/litbank/11231_bartleby_the_scrivener_a_story_of_wallstreet_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/11231_bartleby_the_scrivener_a_story_of_wallstreet_brat.ann", checksum: "79659a1499794dc26b91b4b235d6c678", extra: true}
  - {dest: "assets/litbank/11231_bartleby_the_scrivener_a_story_of_wallstreet_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/11231_bartleby_the_scrivener_a_story_of_wallstreet_brat.txt", checksum: "acb90a330690593d62715d6ecaf23b5f", extra: true}
  - {dest: "assets/litbank/113_the_secret_garden_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/113_the_secret_garden_brat.ann", checksum: "f73837d311040920a0c2589823fe8b2d", extra: true}
  - {dest: "assets/litbank/113_the_secret_garden_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/113_the_secret_garden_brat.txt", checksum: "abb3b2b73ca70177932675eaeca87272", extra: true}
  - {dest: "assets/litbank/1155_the_secret_adversary_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1155_the_secret_adversary_brat.ann", checksum: "6cbe868dd1af7d45b02c56bf5c81d10d", extra: true}
  - {dest: "assets/litbank/1155_the_secret_adversary_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1155_the_secret_adversary_brat.txt", checksum: "f987c70def8b39c27754834e7116fe9e", extra: true}
  - {dest: "assets/litbank/11_alices_adventures_in_wonderland_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/11_alices_adventures_in_wonderland_brat.ann", checksum: "78b3d9b8dbf57ebfd333902128d083fe", extra: true}
  - {dest: "assets/litbank/11_alices_adventures_in_wonderland_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/11_alices_adventures_in_wonderland_brat.txt", checksum: "f84c96461519952200267330279b0839", extra: true}
  - {dest: "assets/litbank/1206_the_flying_u_ranch_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1206_the_flying_u_ranch_brat.ann", checksum: "835bc9653ff45d3243c319a5c92cbdab", extra: true}
  - {dest: "assets/litbank/1206_the_flying_u_ranch_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1206_the_flying_u_ranch_brat.txt", checksum: "135c29ca096a3dad70a7a3d3ce29c343", extra: true}
  - {dest: "assets/litbank/120_treasure_island_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/120_treasure_island_brat.ann", checksum: "ddbfdb1204dfce31498c386b36f89385", extra: true}
  - {dest: "assets/litbank/120_treasure_island_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/120_treasure_island_brat.txt", checksum: "6d0d920a9f58915e92218641d119d868", extra: true}
  - {dest: "assets/litbank/1245_night_and_day_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1245_night_and_day_brat.ann", checksum: "89383c5131114cc49113ba941a334304", extra: true}
  - {dest: "assets/litbank/1245_night_and_day_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1245_night_and_day_brat.txt", checksum: "5d3c5422bde689a060c33a674c4c0671", extra: true}
  - {dest: "assets/litbank/1260_jane_eyre_an_autobiography_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1260_jane_eyre_an_autobiography_brat.ann", checksum: "8f138ecea146a25563a632ffc6370f8b", extra: true}
  - {dest: "assets/litbank/1260_jane_eyre_an_autobiography_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1260_jane_eyre_an_autobiography_brat.txt", checksum: "c6df3c7eb024d8752682a3cd014d8002", extra: true}
  - {dest: "assets/litbank/12677_personality_plus_some_experiences_of_emma_mcchesney_and_her_son_jock_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/12677_personality_plus_some_experiences_of_emma_mcchesney_and_her_son_jock_brat.ann", checksum: "2eadd221c2b1453c18737a9ec6cf32fe", extra: true}
  - {dest: "assets/litbank/12677_personality_plus_some_experiences_of_emma_mcchesney_and_her_son_jock_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/12677_personality_plus_some_experiences_of_emma_mcchesney_and_her_son_jock_brat.txt", checksum: "461a9d6153439b0972235f2702a088f0", extra: true}
  - {dest: "assets/litbank/1327_elizabeth_and_her_german_garden_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1327_elizabeth_and_her_german_garden_brat.ann", checksum: "bd5f4373a45a8d0bb1998286deba5096", extra: true}
  - {dest: "assets/litbank/1327_elizabeth_and_her_german_garden_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1327_elizabeth_and_her_german_garden_brat.txt", checksum: "1322c2b462f766bb823fd4b7622faf5a", extra: true}
  - {dest: "assets/litbank/1342_pride_and_prejudice_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1342_pride_and_prejudice_brat.ann", checksum: "f583bcbbe4eedfd507ced3e96b233987", extra: true}
  - {dest: "assets/litbank/1342_pride_and_prejudice_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1342_pride_and_prejudice_brat.txt", checksum: "affcc2a6e75aa2458dcf4f7f4bb2da89", extra: true}
  - {dest: "assets/litbank/1400_great_expectations_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1400_great_expectations_brat.ann", checksum: "b348d7e39740f56e8f80f1ec771e3d70", extra: true}
  - {dest: "assets/litbank/1400_great_expectations_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1400_great_expectations_brat.txt", checksum: "8425956795e2ede081fe5b665b89affe", extra: true}
  - {dest: "assets/litbank/145_middlemarch_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/145_middlemarch_brat.ann", checksum: "e3fc4a95d0cf745dca2cd81ab4602541", extra: true}
  - {dest: "assets/litbank/145_middlemarch_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/145_middlemarch_brat.txt", checksum: "7945b3dd42557386bc2cbdf0a1ef7593", extra: true}
  - {dest: "assets/litbank/15265_the_quest_of_the_silver_fleece_a_novel_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/15265_the_quest_of_the_silver_fleece_a_novel_brat.ann", checksum: "59ab9d36debcb11dc452450c2c730ce1", extra: true}
  - {dest: "assets/litbank/15265_the_quest_of_the_silver_fleece_a_novel_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/15265_the_quest_of_the_silver_fleece_a_novel_brat.txt", checksum: "411edece6ba0fb5981b024393986a33b", extra: true}
  - {dest: "assets/litbank/155_the_moonstone_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/155_the_moonstone_brat.ann", checksum: "2bc866d8cc2fbe824f0c17a953b40a18", extra: true}
  - {dest: "assets/litbank/155_the_moonstone_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/155_the_moonstone_brat.txt", checksum: "74280eb8ee81cdf48acdc53a8bcc1872", extra: true}
  - {dest: "assets/litbank/158_emma_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/158_emma_brat.ann", checksum: "6a73af96765e84e69400e1a16a3abb13", extra: true}
  - {dest: "assets/litbank/158_emma_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/158_emma_brat.txt", checksum: "91eab1929378df17eed12116a680c1fb", extra: true}
  - {dest: "assets/litbank/160_the_awakening_and_selected_short_stories_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/160_the_awakening_and_selected_short_stories_brat.ann", checksum: "2e4c5caaf4183eb1a674645d056fa78a", extra: true}
  - {dest: "assets/litbank/160_the_awakening_and_selected_short_stories_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/160_the_awakening_and_selected_short_stories_brat.txt", checksum: "aded475ee0ea20d5e5180aed7f2a840d", extra: true}
  - {dest: "assets/litbank/16357_mary_a_fiction_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/16357_mary_a_fiction_brat.ann", checksum: "cce1d1f64cd852eff53c45ab698b0280", extra: true}
  - {dest: "assets/litbank/16357_mary_a_fiction_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/16357_mary_a_fiction_brat.txt", checksum: "735e914d025ecfcdc1e681cd6a2e0f81", extra: true}
  - {dest: "assets/litbank/1661_the_adventures_of_sherlock_holmes_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1661_the_adventures_of_sherlock_holmes_brat.ann", checksum: "e874718abb25bfe4178b53c340f465e4", extra: true}
  - {dest: "assets/litbank/1661_the_adventures_of_sherlock_holmes_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1661_the_adventures_of_sherlock_holmes_brat.txt", checksum: "4a114bb854773026b6454949d272dedd", extra: true}
  - {dest: "assets/litbank/1695_the_man_who_was_thursday_a_nightmare_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1695_the_man_who_was_thursday_a_nightmare_brat.ann", checksum: "39633579df689b96cb20b2d4fc19fe72", extra: true}
  - {dest: "assets/litbank/1695_the_man_who_was_thursday_a_nightmare_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/1695_the_man_who_was_thursday_a_nightmare_brat.txt", checksum: "e4c596154a525ec69eb1e153c8977743", extra: true}
  - {dest: "assets/litbank/171_charlotte_temple_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/171_charlotte_temple_brat.ann", checksum: "02f245630c8ff038621fde76191fca3c", extra: true}
  - {dest: "assets/litbank/171_charlotte_temple_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/171_charlotte_temple_brat.txt", checksum: "851be57b7962f2292ce8ffde4c3751f0", extra: true}
  - {dest: "assets/litbank/174_the_picture_of_dorian_gray_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/174_the_picture_of_dorian_gray_brat.ann", checksum: "3c2725994a2ea68fdcdfa34d5a7fdf16", extra: true}
  - {dest: "assets/litbank/174_the_picture_of_dorian_gray_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/174_the_picture_of_dorian_gray_brat.txt", checksum: "398971d25d0f8d258a7618bc17aab3a3", extra: true}
  - {dest: "assets/litbank/18581_adrift_in_new_york_tom_and_florence_braving_the_world_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/18581_adrift_in_new_york_tom_and_florence_braving_the_world_brat.ann", checksum: "440fb97dd88170369801ae44f280bb57", extra: true}
  - {dest: "assets/litbank/18581_adrift_in_new_york_tom_and_florence_braving_the_world_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/18581_adrift_in_new_york_tom_and_florence_braving_the_world_brat.txt", checksum: "6ebf1769a65fdc0dec0ab7a947b3bac1", extra: true}
  - {dest: "assets/litbank/2005_piccadilly_jim_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2005_piccadilly_jim_brat.ann", checksum: "d7129c191fc3fcc2b6af3ec8f1e7a705", extra: true}
  - {dest: "assets/litbank/2005_piccadilly_jim_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2005_piccadilly_jim_brat.txt", checksum: "bac8f088ca18970961c8d078a8b19670", extra: true}
  - {dest: "assets/litbank/2084_the_way_of_all_flesh_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2084_the_way_of_all_flesh_brat.ann", checksum: "d8412d2ae796af07465fe4abd9dbd9b0", extra: true}
  - {dest: "assets/litbank/2084_the_way_of_all_flesh_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2084_the_way_of_all_flesh_brat.txt", checksum: "6ed18c9097b6fd9c8cf79a499bde21a8", extra: true}
  - {dest: "assets/litbank/208_daisy_miller_a_study_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/208_daisy_miller_a_study_brat.ann", checksum: "b4f1da45ee245af53fecaf9511ff8c58", extra: true}
  - {dest: "assets/litbank/208_daisy_miller_a_study_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/208_daisy_miller_a_study_brat.txt", checksum: "3340eb12a83e5aabde4697bc19880b0b", extra: true}
  - {dest: "assets/litbank/2095_clotelle_a_tale_of_the_southern_states_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2095_clotelle_a_tale_of_the_southern_states_brat.ann", checksum: "372feb70eaf3201aa730226c6a1c95d1", extra: true}
  - {dest: "assets/litbank/2095_clotelle_a_tale_of_the_southern_states_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2095_clotelle_a_tale_of_the_southern_states_brat.txt", checksum: "52f5fc9608fc1c9a161d90c26c4299f3", extra: true}
  - {dest: "assets/litbank/209_the_turn_of_the_screw_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/209_the_turn_of_the_screw_brat.ann", checksum: "fd941934d1b03b0792789a087403a08a", extra: true}
  - {dest: "assets/litbank/209_the_turn_of_the_screw_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/209_the_turn_of_the_screw_brat.txt", checksum: "32cd00de57006389862c1e8fe1312c1e", extra: true}
  - {dest: "assets/litbank/215_the_call_of_the_wild_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/215_the_call_of_the_wild_brat.ann", checksum: "8e760ea6d2e4677e1c6dcad7afee27b7", extra: true}
  - {dest: "assets/litbank/215_the_call_of_the_wild_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/215_the_call_of_the_wild_brat.txt", checksum: "b6a038d9aef280ba535fbc2e3461eb8d", extra: true}
  - {dest: "assets/litbank/2166_king_solomons_mines_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2166_king_solomons_mines_brat.ann", checksum: "cbf4e9253ffee861f1bc1b6c15376785", extra: true}
  - {dest: "assets/litbank/2166_king_solomons_mines_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2166_king_solomons_mines_brat.txt", checksum: "760c46d69b28b2814854e10d3c892796", extra: true}
  - {dest: "assets/litbank/217_sons_and_lovers_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/217_sons_and_lovers_brat.ann", checksum: "c477272235cc6f1d6b503a6a156d9978", extra: true}
  - {dest: "assets/litbank/217_sons_and_lovers_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/217_sons_and_lovers_brat.txt", checksum: "3818bb6f06a21cc58f5537d77bf61fe0", extra: true}
  - {dest: "assets/litbank/219_heart_of_darkness_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/219_heart_of_darkness_brat.ann", checksum: "24c7e91407899118df7ce0bd642ef05c", extra: true}
  - {dest: "assets/litbank/219_heart_of_darkness_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/219_heart_of_darkness_brat.txt", checksum: "d388be3d9bf06916fdc96347c4fc4d22", extra: true}
  - {dest: "assets/litbank/233_sister_carrie_a_novel_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/233_sister_carrie_a_novel_brat.ann", checksum: "4b94cf527aa0ef5d103fc4f04c74df42", extra: true}
  - {dest: "assets/litbank/233_sister_carrie_a_novel_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/233_sister_carrie_a_novel_brat.txt", checksum: "155723e49a2900735165c41d9a9352f1", extra: true}
  - {dest: "assets/litbank/238_dear_enemy_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/238_dear_enemy_brat.ann", checksum: "227c6c3c3509cb17a4a487b1ad3954eb", extra: true}
  - {dest: "assets/litbank/238_dear_enemy_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/238_dear_enemy_brat.txt", checksum: "f6903377dab030edacba10d2084fc0ee", extra: true}
  - {dest: "assets/litbank/2489_moby_dick_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2489_moby_dick_brat.ann", checksum: "6dd5e4e98c068e8d470c62ffcfad6c8b", extra: true}
  - {dest: "assets/litbank/2489_moby_dick_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2489_moby_dick_brat.txt", checksum: "f4fe834eb0e08b79fc861743dac05328", extra: true}
  - {dest: "assets/litbank/24_o_pioneers_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/24_o_pioneers_brat.ann", checksum: "7c84afd1a7514a733e3b95d434a7d633", extra: true}
  - {dest: "assets/litbank/24_o_pioneers_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/24_o_pioneers_brat.txt", checksum: "e33593536ad9d35688eebc0456e9e98f", extra: true}
  - {dest: "assets/litbank/2641_a_room_with_a_view_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2641_a_room_with_a_view_brat.ann", checksum: "c3ea98598519654e1f711151582c83d7", extra: true}
  - {dest: "assets/litbank/2641_a_room_with_a_view_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2641_a_room_with_a_view_brat.txt", checksum: "189effb35aa7f88a22157865f30744bc", extra: true}
  - {dest: "assets/litbank/271_black_beauty_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/271_black_beauty_brat.ann", checksum: "0a72257f76f5d917ae961bf4a6f405c4", extra: true}
  - {dest: "assets/litbank/271_black_beauty_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/271_black_beauty_brat.txt", checksum: "a15c20bd65469866c8707cd81c955a43", extra: true}
  - {dest: "assets/litbank/2775_the_good_soldier_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2775_the_good_soldier_brat.ann", checksum: "08ca9cb83fa1ea7b5c742f9ca012318d", extra: true}
  - {dest: "assets/litbank/2775_the_good_soldier_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2775_the_good_soldier_brat.txt", checksum: "a89df024ef6d0fbcb50829ca3bd43aaa", extra: true}
  - {dest: "assets/litbank/27_far_from_the_madding_crowd_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/27_far_from_the_madding_crowd_brat.ann", checksum: "1bab1cbba1221b220069ee802880a7d1", extra: true}
  - {dest: "assets/litbank/27_far_from_the_madding_crowd_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/27_far_from_the_madding_crowd_brat.txt", checksum: "dae42112a6341282ecc0d344ada28eb5", extra: true}
  - {dest: "assets/litbank/2807_to_have_and_to_hold_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2807_to_have_and_to_hold_brat.ann", checksum: "0317966f85e7788652bf4b9442e72bc7", extra: true}
  - {dest: "assets/litbank/2807_to_have_and_to_hold_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2807_to_have_and_to_hold_brat.txt", checksum: "5236915d05b2c2c86900a16866863aa9", extra: true}
  - {dest: "assets/litbank/2814_dubliners_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2814_dubliners_brat.ann", checksum: "f0a79afa1db1bcbbf6a5d17239617947", extra: true}
  - {dest: "assets/litbank/2814_dubliners_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2814_dubliners_brat.txt", checksum: "9c188a67094801e1d753dcdb660bad2f", extra: true}
  - {dest: "assets/litbank/2852_the_hound_of_the_baskervilles_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2852_the_hound_of_the_baskervilles_brat.ann", checksum: "99016168bef4b81ffaf3e87faa268225", extra: true}
  - {dest: "assets/litbank/2852_the_hound_of_the_baskervilles_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2852_the_hound_of_the_baskervilles_brat.txt", checksum: "733581f426f692a931226351e6519ead", extra: true}
  - {dest: "assets/litbank/2891_howards_end_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2891_howards_end_brat.ann", checksum: "8c13ad8784efef90e71d01f6e59d6645", extra: true}
  - {dest: "assets/litbank/2891_howards_end_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/2891_howards_end_brat.txt", checksum: "59fbcac76b05b64a6e9ea3be1bd5bd6c", extra: true}
  - {dest: "assets/litbank/3268_the_mysteries_of_udolpho_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/3268_the_mysteries_of_udolpho_brat.ann", checksum: "601e39fece65d93007b1607fd045fa6e", extra: true}
  - {dest: "assets/litbank/3268_the_mysteries_of_udolpho_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/3268_the_mysteries_of_udolpho_brat.txt", checksum: "dba7aa7760bedb7d1837aa769955b64e", extra: true}
  - {dest: "assets/litbank/32_herland_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/32_herland_brat.ann", checksum: "df3962254b51388684da069bf5ae9024", extra: true}
  - {dest: "assets/litbank/32_herland_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/32_herland_brat.txt", checksum: "5aacc9a94a3469fdcd418146cf7467d7", extra: true}
  - {dest: "assets/litbank/33_the_scarlet_letter_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/33_the_scarlet_letter_brat.ann", checksum: "f7228ca1a80c9f2df467aae8eae44fb0", extra: true}
  - {dest: "assets/litbank/33_the_scarlet_letter_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/33_the_scarlet_letter_brat.txt", checksum: "41ef4b59ff0a23f5a64cc77173525568", extra: true}
  - {dest: "assets/litbank/3457_the_man_of_the_forest_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/3457_the_man_of_the_forest_brat.ann", checksum: "44b40150e3b84876d775b080219b19f6", extra: true}
  - {dest: "assets/litbank/3457_the_man_of_the_forest_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/3457_the_man_of_the_forest_brat.txt", checksum: "7041ed97466169c29331e177101b9a82", extra: true}
  - {dest: "assets/litbank/345_dracula_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/345_dracula_brat.ann", checksum: "be202ce8aa9c500c994f52e2afd2e50a", extra: true}
  - {dest: "assets/litbank/345_dracula_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/345_dracula_brat.txt", checksum: "2a34c51e10fded9cefd714439ceff2c1", extra: true}
  - {dest: "assets/litbank/351_of_human_bondage_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/351_of_human_bondage_brat.ann", checksum: "d829ba3397d8d11911d68b7af39bfbbc", extra: true}
  - {dest: "assets/litbank/351_of_human_bondage_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/351_of_human_bondage_brat.txt", checksum: "f9af33fffc2af52066f68a9a3e24f9e6", extra: true}
  - {dest: "assets/litbank/367_country_of_the_pointed_firs_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/367_country_of_the_pointed_firs_brat.ann", checksum: "252c209501acae1eb7a869f07b1d3d11", extra: true}
  - {dest: "assets/litbank/367_country_of_the_pointed_firs_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/367_country_of_the_pointed_firs_brat.txt", checksum: "aebc4d60f46b99bfcf144833a6f3ef1c", extra: true}
  - {dest: "assets/litbank/36_the_war_of_the_worlds_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/36_the_war_of_the_worlds_brat.ann", checksum: "cdd1774a54e49e184cbeb97d7c33d49e", extra: true}
  - {dest: "assets/litbank/36_the_war_of_the_worlds_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/36_the_war_of_the_worlds_brat.txt", checksum: "e10aea9786b623cc9626029d75baedcb", extra: true}
  - {dest: "assets/litbank/4051_lady_bridget_in_the_nevernever_land_a_story_of_australian_life_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/4051_lady_bridget_in_the_nevernever_land_a_story_of_australian_life_brat.ann", checksum: "8f9680dede85006db6768c8a544efbe3", extra: true}
  - {dest: "assets/litbank/4051_lady_bridget_in_the_nevernever_land_a_story_of_australian_life_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/4051_lady_bridget_in_the_nevernever_land_a_story_of_australian_life_brat.txt", checksum: "7ce851b1c2d2b98e97f0071344c212e2", extra: true}
  - {dest: "assets/litbank/41286_miss_marjoribanks_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/41286_miss_marjoribanks_brat.ann", checksum: "1b4da568229b3da4837a785b3c36453f", extra: true}
  - {dest: "assets/litbank/41286_miss_marjoribanks_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/41286_miss_marjoribanks_brat.txt", checksum: "e19da7e1137ad2831abc13291c6cd786", extra: true}
  - {dest: "assets/litbank/41_the_legend_of_sleepy_hollow_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/41_the_legend_of_sleepy_hollow_brat.ann", checksum: "af71608d33f6a8534e1852093f070dab", extra: true}
  - {dest: "assets/litbank/41_the_legend_of_sleepy_hollow_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/41_the_legend_of_sleepy_hollow_brat.txt", checksum: "5bcf82151c0134e45356400e01c6e76c", extra: true}
  - {dest: "assets/litbank/4217_a_portrait_of_the_artist_as_a_young_man_brat.ann", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/4217_a_portrait_of_the_artist_as_a_young_man_brat.ann", checksum: "43a85c40f1e5f213ed62e217dcfaccb9", extra: true}
  - {dest: "assets/litbank/4217_a_portrait_of_the_artist_as_a_young_man_brat.txt", url: "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/entities/brat/4217_a_portrait_of_the_artist_as_a_young_man_brat.txt", checksum: "347228c7f909074ab625416d9dec302d", extra: true}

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

  - name: "improve"
    help: "Train the config with the remedies, into training/improved/"
    script:
      - "python -m hardsplit project improve"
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
