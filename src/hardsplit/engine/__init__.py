"""The one path of every job that trains or predicts. Read it in this order.

    study.py      what the user asks for                       → Study
    plan.py       its splits, controls and trials              → Plan
    run.py        train and predict, or find it cached         → Predictions
    analysis.py   scores, intervals and verdicts               → StudyResults
    results/      the types of those results, and their files

`hardsplit.pipeline` joins the steps, and `hardsplit.report` renders the results.
"""
