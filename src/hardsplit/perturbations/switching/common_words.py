"""Words that refer to a person without naming one. The lists are model-written."""

# Pronouns and determiners in English, German, Dutch, French, Spanish and Swahili.
PRONOUNS = frozenset(
    """
    i me my mine myself we us our ours ourselves you your yours yourself yourselves thou thee thy
    he him his himself she her hers herself it its they them their theirs themselves who whom whose
    one someone somebody anyone anybody everyone everybody nobody none others both each u ya
    ich mich mir wir uns er ihn ihm sie ihr ihnen hij zij hem haar wij
    je moi nous vous il elle ils elles lui eux yo ella ellos ellas nosotros usted
    mimi wewe yeye sisi nyinyi wao
    """.split()
)
DETERMINERS = frozenset(
    """
    the a an this that these those my our your thy his her its their some any no every another all
    many several few most such two three four five
    der die das dem den ein eine einen einem einer sein seine ihre mein meine de het een zijn
    le la les l' un une son sa ses mon ma el los las una su sus
    """.split()
)

# Roles, ranks and kin. In the plural they take -s, or -men for -man.
ROLES = frozenset(
    """
    president vice minister prime premier chancellor secretary senator sen governor gov mayor
    congressman congresswoman rep representative councillor commissioner ambassador envoy delegate
    deputy speaker chairman chairwoman chair chief leader head director manager executive ceo
    officer official spokesman spokeswoman spokesperson candidate member mp hon honourable
    foreign finance defence defense interior former late acting senior assistant
    emperor empress king queen prince princess duke duchess earl count countess baron baroness
    marquis lord lady sir dame sultan emir sheikh majesty highness excellency
    general gen admiral marshal colonel col major maj captain capt commander lieutenant lt sergeant
    sgt corporal private brigadier inspector detective constable sheriff agent police policeman
    soldier sailor pilot guard judge justice attorney lawyer prosecutor witness defendant suspect
    pope cardinal archbishop bishop priest pastor reverend rev vicar rabbi imam ayatollah monk nun
    doctor dr professor prof nurse patient surgeon teacher student pupil scientist researcher
    engineer author writer poet artist singer actor actress reporter journalist editor analyst
    coach player striker goalkeeper referee champion winner fan driver farmer worker owner boss
    customer client user clerk servant maid cook baker landlord landlady master mistress
    mr mrs ms miss mister madam madame gentleman man woman boy girl child children kid baby people
    person guy folk friend neighbour neighbor stranger guest visitor victim resident citizen crowd
    family parent father mother dad mum mom papa mama mamma son daughter brother sister husband
    wife wives uncle aunt cousin nephew niece grandfather grandmother grandma grandpa widow
    herr frau präsident präsidentin ministerin kanzler kanzlerin bürgermeister könig königin
    vater mutter sohn tochter bruder schwester mann kind sprecher sprecherin trainer papst
    monsieur président présidente ministre maire roi reine père mère fils fille homme femme
    señor señora presidente presidenta ministro ministra alcalde rey reina padre madre hijo hija
    rais waziri mkuu mbunge gavana mwenyekiti katibu mkurugenzi mwalimu askofu bwana bibi dkt
    """.split()
)
ALSO_GIVEN_NAMES = frozenset(("guy", "earl", "son"))
