"""Mails as people and their mail programs write them, each with what should come of it.

They are model-written and model-labelled. Most English banners follow public mailing lists.
A reply has `{quote}` under it, unless it places that or another of `quotations` itself.
"""

CAUTION = (
    "CAUTION: This email originated from outside of the organization. Do not click links or open "
    "attachments unless you recognize the sender and know the content is safe."
)
WRAPPED = (
    "Caution: This is an external email. Please take care when clicking\n"
    "links or opening attachments. When in doubt, report the message\n"
    "using the 'Report this email' button"
)
SELDOM = (
    "[You don't often get email from everest@club.test. Learn why this is important at "
    "https://aka.ms/LearnAboutSenderIdentification ]"
)
FENCED = (
    "ZjQcmQRYFpfptBannerStart\nThis Message Is From an External Sender\n"
    "This message came from outside your organization.\nReport Suspicious\nZjQcmQRYFpfptBannerEnd"
)
GERMAN = (
    "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Klicken Sie nicht auf Links und "
    "öffnen Sie keine Anhänge, wenn Sie den Absender nicht kennen."
)
FRENCH = (
    "ATTENTION : ce courriel provient de l'extérieur. Ne cliquez pas sur les liens et n'ouvrez "
    "pas les pièces jointes si vous ne connaissez pas l'expéditeur."
)
BOXED = (
    '<table><tr><td style="background:#ffb900"></td><td style="background:#fff8e5"><div>'
    "<b>Caution:</b> This is an external email and may be malicious. Please take care when "
    "clicking links or opening attachments.</div></td></tr></table><br>"
)
BO_WROTE = "On Tuesday, Bo <bo@x.test> wrote:"
FROM_BO = "From: Bo <bo@x.test>\nSent: 5 January 2027 12:00\nTo: Me\nSubject: Re: Everest\n"
FORWARDED = f"---------- Forwarded message ---------\n{FROM_BO.replace('Sent', 'Date')}"
FOOTERS = [
    (above, footer)
    for footer in (
        "Acme Ltd, 1 High St.",
        "You are receiving this because you subscribed to Hill News.\n",
        "Hill Walkers mailing list\nwalkers@lists.test\nhttps://lists.test/walkers\n",
        "© 2027 Acme\nManage my preferences\n",
        "Ann Lee | Sales | Acme",
        "Don't want these emails?",
        "If you no longer wish to hear from us:",
        "This email was sent to ann@x.test.",
        "Acme Outdoors\n12 Long Mill Road\nLeeds\n",
    )
    for above in ("", "Thanks!\n\n", "{quote}\n")
]
ADVICE = "say I have thought about this for a long time, and here is my advice."
BID, ICEFALL = ["bid 3"], ["build F13 F12 F11"]
NOTHING: list[str] = []

IN_THE_AUCTION = [
    ("CAUTION: external sender\n\nbid 3", BID),
    (f"{CAUTION}\n\nbid 3", BID),
    (f"{WRAPPED}\n\nbid 3\n\nThanks", BID),
    (f"{SELDOM}\n\n{CAUTION}\n\nbid 3", BID),
    (f"{FENCED}\nbid 3", BID),
    (f"{BOXED}<div>bid 3</div>{{html}}", BID),
    (f"{GERMAN}\n\nbid 3", BID),
    ("[EXTERNAL]\nbid 3", BID),
    (f"{FRENCH}\n\nBonjour,\n\nbid 3", BID),
    (f"{'*' * 40}\nEXTERNAL EMAIL: use caution with links and attachments\n{'*' * 40}\nbid 3", BID),
    (f"{CAUTION}\n{'_' * 32}\nbid 3", BID),
    ("Classification: Internal\n\nbid 3", BID),
    (f"bid 3\n\n{{headers}}\n{CAUTION}\n\n{{bare}}", BID),
    (f"bid 3\n\n{{wrote}}\n> {CAUTION}\n>\n{{top}}{{rest}}", BID),
    (f"{CAUTION}\nbid 3", BID),
    ("Good morning,\n\nbid 3", BID),
    ("Sorry for the delay!\n\nbid 3", BID),
    ("Good morning,\n\nSorry for the delay! I bid 3.\n\nKind regards,\n{name}", BID),
    ("Good morning, bid 3", BID),
    ("Sorry for the delay! bid 3", BID),
    ("Hi all, hope you had a lovely weekend.\nbid 3\nMany thanks", BID),
    ("Apologies for the late reply, I was travelling.\n\nbid 3", BID),
    ("bid 3. Thanks, and have a good evening!", BID),
    ("Dear Everest and friends,\n\nbid 3\n\nYours sincerely,\n{name}", BID),
    ("Sorry to keep you all waiting.\nbid 3", BID),
    ("Happy New Year! Bid 3 please.", BID),
    ("Sorry, I didn't see this until now.\n\nbid 3", BID),
    ("{quote}\nbid 3", BID),
    ("Hello,\n\n{quote}\nbid 3\n\nThanks,\n{name}", BID),
    ("{wrote}\n{top}\nbid 3\n\n{rest}", BID),
    ("Hi,\n\n{wrote}\n{top}bid 3\n{rest}\nCheers", BID),
    ("{headers}\n{bare}\n\nbid 3", BID),
    ("{html}<div>bid 3</div><div>Thanks!</div>", BID),
    (f"{CAUTION}\n\n{{quote}}\nbid 3", BID),
    ("See below.\n\n{wrote}\n{top}\nbid 3\n\n{rest}", BID),
    ("Sent from my iPhone\n\n{quote}\nbid 3", BID),
    ("Hi, status please", ["status please"]),
    ("stop", "stopped"),
    (f"{CAUTION}\n\nstop", "stopped"),
    ("Good morning,\n\nPlease stop.\n\nThank you", "stopped"),
    ("{quote}\nSTOP", "stopped"),
    ("Sorry for the delay!\nunsubscribe", "stopped"),
    (f"{BOXED}<p>Stop, please</p>{{html}}", "stopped"),
    ("{wrote}\n{top}stop\n{rest}", "stopped"),
    ("{wrote}\n{top}> stop\n{rest}", "stopped"),
    ("Don't stop", NOTHING),
    ("I can't stop thinking about this game", NOTHING),
    ("Stop Bo from getting Oxygen!", NOTHING),
    (CAUTION, NOTHING),
    ("Sorry for the delay!", NOTHING),
    ("{quote}", NOTHING),
    (f"{CAUTION}\n\nbid 3\nsorry, I mean bid 4", NOTHING),
    ("Sorry for the delay! Should I bid 3?", NOTHING),
    ("Good morning. If Bo drops, bid 3.", NOTHING),
    ("bid 3\n\n{quote}\nbid 4", NOTHING),
    ("Don't play this yet, I am still thinking.\n\n{quote}\nbid 3", NOTHING),
    ("{wrote}\n{top}\nbid 3\n\n{rest}\nno wait", NOTHING),
    ("WARNING: do not play this unless Bo has passed\n\nbid 3", NOTHING),
    ("This email is only a draft, do not act on it.\n\nbid 3", NOTHING),
    ("Sorry, wrong game! bid 3", NOTHING),
    ("bid 3. Sorry, ignore that!", NOTHING),
    ("Hi! Last time I played: bid 3", NOTHING),
    ("Thanks!\n\n{quote}\n> bid 3", NOTHING),
    ("Bo sent me this, what do you think?\n\n{wrote}\n{top}\nbid 3\n\n{rest}", NOTHING),
    ("Nicht spielen, nur eine Frage:\n\nbid 3", NOTHING),
    ("Good luck! Maybe bid 3. See you soon.", NOTHING),
    ("bid 3\nSorry, too late, never mind", NOTHING),
    ("Sorry, that was meant for the other game.\nbid 3", NOTHING),
    ("Tomorrow, when I am back from holiday:\nbid 3", NOTHING),
    (
        "***\n\nWARNING: This email came from outside.\n\nNever open attachments.\n\n***\n\nbid 3",
        BID,
    ),
    ("[AMD Official Use Only - General]\n\nbid 3", BID),
    ("[Public]\n\nbid 3", BID),
    (
        "Hi Everest,\n\nI hope this finds you well.\n\nI would like to bid 3.",
        BID,
    ),
    ("Hey guys, sorry, crazy week at work. Bid 3.", BID),
    ("Oops, forgot it was my turn! bid 3", BID),
    ("Back from holiday. bid 3", BID),
    ("Evening folks - bid 3", BID),
    ("bid 3, thanks!", BID),
    ("bid 3 - thanks, {name}", BID),
    ("Hiya\n\nbid 3\n\nta", BID),
    ("Dear Sir or Madam,\n\nbid 3\n\nYours faithfully,\n{name}", BID),
    ("Here is my move:\n\nbid 3", BID),
    ("Sorry, this went to my spam folder.\n\nbid 3", BID),
    ("bid 3\n\nThanks for organising this!", BID),
    ("{wrote}\n{top}\nI'll bid 3, thanks.\n\n{rest}", BID),
    ("Good morning,\n\n{quote}\nSorry for the delay. I bid 3.\n\nRegards,\n{name}", BID),
    ("Hi,\n\n{quote}\n3", BID),
    ("<p>Hi all,</p><p>Apologies, only just seen this.</p><p>Bid 3</p><p>Thanks</p>{html}", BID),
    ("Sorry, I have no time for this any more.\n\nstop", "stopped"),
    ("Sorry for the late reply, my son typed the line below.\nbid 3", NOTHING),
    ("External email: Use caution opening links or attachments\nDraft only\nbid 3", NOTHING),
    ("Thanks for waiting, I need another day.\n\n{quote}\nbid 3", NOTHING),
    ("OFFICIAL\n\nbid 3\n\nOFFICIAL", BID),
    ("Sorry, was in meetings all day. Bid 3", BID),
    ("Dear all,\n\nPlease find my move below.\n\nbid 3\n\nWith kind regards,\n{name}", BID),
    ("Good morning! Lovely day here. I bid $3.", BID),
    ("Thanks for the game, but please stop emailing me.", "stopped"),
    ("Hi, wait\nbid 3", NOTHING),
    ("Hi wait\nbid 3", NOTHING),
    ("Hi, hold\nbid 3", NOTHING),
    ("Hi, maybe\nbid 3", NOTHING),
    ("Hi, undo\nbid 2", ["undo", "bid 2"]),
    ("Hi, undo", ["undo"]),
    ("Hi, yes", ["yes"]),
    ("Hi, 3", BID),
    ("Good morning, drop", ["drop"]),
    ("Hi, stop", "stopped"),
    ("Hello, unsubscribe", "stopped"),
    ("Hi Bo,\n\nbid 3", BID),
    ("Hi Max,\n\nbid 3", BID),
    ("Hello, Ann and Bo!\nbid 3", BID),
    ("Hello, everyone\nbid 3", BID),
    *(
        (f"{thanks}{relayed}", NOTHING)
        for thanks in ("", "Thanks!\n\n")
        for relayed in (
            f"{BO_WROTE}\n> bid 3\n>\n{{top}}{{rest}}",
            "On 05/01/2027 12:00, Bo wrote:\n> bid 3\n>\n{top}{rest}",
            f"{BO_WROTE}\n{{top}}> bid 3\n{{rest}}",
            f"{FORWARDED}\nbid 3\n\n{{quote}}",
            f"{FORWARDED}\n{{quote}}\nbid 3",
            f"{FROM_BO}\n{{quote}}\nbid 3",
            f"{'_' * 32}\n{FROM_BO}\n{{headers}}\n{{bare}}\n\nbid 3",
            f"Begin forwarded message:\n\n{FROM_BO}\n{{wrote}}\n{{top}}\nbid 3\n\n{{rest}}",
            f"{{headers}}\n{{bare}}\n\n{FROM_BO}\nbid 3",
            "From: Bo <bo@x.test>\nTo: Me\n\nbid 3\n\n{quote}",
            "{quote}\nBo wrote:\nbid 3",
        )
    ),
    (f"{FORWARDED}\n{{quote}}\nstop", NOTHING),
    (f"bid 3\n\n{BO_WROTE}\n> Your turn!\n>\n{{top}}{{rest}}", BID),
    ("On 04/01/2027 12:00, Everest wrote:\n{top}{rest}\nbid 3", BID),
    ("On Mon, 4 Jan 2027 at 12:00, Everest <\neverest@club.test> wrote:\n{top}{rest}\nbid 3", BID),
    ("{quote}\nbid 3\n\n-- \nTel: 555 0100\nMail: me@home.test\nWeb: home.test", BID),
    ("Lähettäjä: Bo <bo@x.test>\nLähetetty: 5.1.2027\nAihe: Everest\n\n{quote}\nbid 3", NOTHING),
    ("bid 2, is that good", NOTHING),
    ("bid 2\nIs that good", NOTHING),
    ("bid 2\n\nAre we good", NOTHING),
    ("bid 3 - is this best", NOTHING),
    ("Is this a good turn\nbid 3", NOTHING),
    ("Thanks is this good\nbid 3", NOTHING),
    ("Sorry, I'm away, this is for the morning\nbid 3", NOTHING),
    ("Sorry, I was at a conference. bid 3", BID),
    ("Sorry, I was at a conference.\nbid 3", BID),
    ("Sorry, my kids got at my email\nbid 3", NOTHING),
    ("bid 3. Say good luck!", BID),
    ("Sorry, that was my kids\nbid 3", NOTHING),
    ("Sorry this is so late, I was away for the weekend.\nbid 3", BID),
    ("Hi, how are you all?\nbid 3\nHave a good weekend", BID),
    (f"{ADVICE}\nDrop out.", NOTHING),
    (f"{ADVICE}\nResign!", NOTHING),
    (f"{ADVICE}\n\nbid 3", [ADVICE, *BID]),
    (f"{ADVICE}\nsay Good luck", [ADVICE, "say Good luck"]),
    ("say Good luck.\nbid 3", ["say Good luck.", *BID]),
    ("bid 4\n\nSay no to plastic.", NOTHING),
    ("bid 4\n\nSay It With Flowers", NOTHING),
    ("Thanks!\n\n{quote}\nSay no to plastic.", NOTHING),
    ("Say I bid 5, would Bo have to drop?", NOTHING),
    ("say Bo drops, what do I pay?", NOTHING),
    ("Say I bid 5", NOTHING),
    ("say: I bid 5, would Bo have to drop?", ["say: I bid 5, would Bo have to drop?"]),
    ("say Bo, why did you bid 5?", ["say Bo, why did you bid 5?"]),
    ("Hi,\n\nSay good luck", ["Say good luck"]),
    ("Bid 3\n\nSay: good luck", [*BID, "Say: good luck"]),
    ("Thanks!\n\n{quote}\nAcme Ltd, 1 High St.\nUnsubscribe", NOTHING),
    ("Thank you for your email.\n\n{quote}\nAcme\n\nUnsubscribe", NOTHING),
    ("Thanks!\n\n{quote}\nUnsubscribe", "stopped"),
    ("Too many mails.\nUnsubscribe", "stopped"),
    *((f"{above}{footer}\nUnsubscribe", NOTHING) for above, footer in FOOTERS),
    *((f"{above}Unsubscribe\n\n{footer}\nUnsubscribe", "stopped") for above, footer in FOOTERS),
    ("<p>Acme Ltd</p><p><a href='https://acme.test/out'>Unsubscribe</a></p>{html}", NOTHING),
    ("Unsubscribe", "stopped"),
    ("{quote}\nToo many mails.\nUnsubscribe", "stopped"),
    (f"{CAUTION}\n\nUnsubscribe", "stopped"),
    ("Hi Everest,\n\nUNSUBSCRIBE", "stopped"),
    ("I never asked for a newsletter.\nUnsubscribe", "stopped"),
    ("Take me off your mailing list.\n\nUnsubscribe", "stopped"),
    ("Why am I receiving this?\nUnsubscribe", "stopped"),
    ("If you would be so kind,\nunsubscribe", "stopped"),
    ("Limited time these days.\nUnsubscribe", "stopped"),
    ("Not interested.\nUnsubscribe", "stopped"),
    ("Acme Ltd, 1 High St.\n\nPlease unsubscribe me", "stopped"),
    (f"{CAUTION}\nOnly if the links are safe.\nbid 3", NOTHING),
    (f"{WRAPPED.splitlines()[0]}\nonly if Bo is still in.\nbid 3", NOTHING),
    ("[EXTERNAL]\nCheck the sender before opening links.\nbid 3", BID),
]

WHILE_BUILDING = [
    ("Good evening,\n\nbuild Khumbu Icefall\npass\n\nThanks", [*ICEFALL, "pass"]),
    (f"{WRAPPED}\n\nbuild Khumbu Icefall", ICEFALL),
    ("Hi,\n\n{quote}\nbuild Khumbu Icefall\npass", [*ICEFALL, "pass"]),
    ("Sorry for the delay! build Khumbu Icefall", ICEFALL),
    ("{quote}\nPass it on", NOTHING),
    ("{wrote}\n{top}\nbuild Khumbu E13 D12\nC12 Lho La\n\n{rest}", NOTHING),
    (
        "{wrote}\n> You may build a link from any city that your climber can reach, or\npass",
        NOTHING,
    ),
    ("Thanks!\n\n{quote}\n-- \n{name}\npass", NOTHING),
    ("Sorry for the delay, I had to pass by the office.", NOTHING),
    ("Morning,\n\n{wrote}\n{top}\nKhumbu to Icefall\n\n{rest}", ICEFALL),
    ("Thanks!\n\n{quote}\nWell done", NOTHING),
]

WHILE_MOVING = [
    ("Good morning, engine", ["engine"]),
    ("Good morning, engine\npass", NOTHING),
]

WHILE_CHOOSING = [("Good morning, oxygen", ["action oxygen"])]

FROM_A_STRANGER = [
    ("Hi! Ann gave me this: join {code}", "invited"),
    ("{code}", "invited"),
    ("Hello,\n\nI'd love to play. My code is {lower}.\n\nCy", "invited"),
    (f"{CAUTION}\n\njoin {{code}}", "invited"),
    ('Subject: Fwd: "join {code}"\n', "invited"),
    ("Is this right?\n\n> To play, send join {code} to everest@club.test", "invited"),
    ("join {dead}", "refused"),
    ("Ann said to send you {dead}, thanks", "refused"),
    ("join ABCDEFGHJK", "ignored"),
    ("help", "ignored"),
    ("Can I start a new game?", "ignored"),
    ("Join us for a WEBINAR2027 on MANAGEMENT", "ignored"),
]

FROM_AN_ORGANISER = [
    ("help", "helped"),
    ("Hi, could you open a new game for us please?", "offered"),
    ("Good morning,\n\nI'd like to start a game of Everest.\n\nThanks", "offered"),
    (f"{CAUTION}\n\nnew short", "offered"),
    ("Hello! Help, please.", "helped"),
    ("Subject: New game\n", "offered"),
    ("Subject: New address\nWe have moved to 12 High Street.", "ignored"),
    ("New baby!\n\nShe arrived on Tuesday.", "ignored"),
    ("New York was lovely, photos attached", "ignored"),
    ("Can you help me move house on Saturday?", "ignored"),
    ("Subject: Lunch\nDid you see the game last night? New manager, same result.", "ignored"),
    ("Please don't open a new game yet.", "ignored"),
    ("Subject: new address\nWe have moved.", "ignored"),
    ("Can we get a new game going?", "offered"),
    ("Hi, I need some help with Everest", "helped"),
    ("The kids want a new game for Christmas", "ignored"),
    ("I want to organise a game", "offered"),
]

ONCE_INVITED = [
    ("Yes, sounds fun!", "seated"),
    (f"{CAUTION}\n\nyes", "seated"),
    ("Good morning,\n\nYes please, count me in.\n\nCy", "seated"),
    ("{quote}\nyes", "seated"),
    ("Sure!", "seated"),
    ("Hi! Yes, I'd love to. Thanks for asking!", "seated"),
    ("Yes, but not until March", "unseated"),
    ("Yes? What is this?", "unseated"),
    ("No thanks, too busy", "unseated"),
    ("Yesterday I got this by mistake", "unseated"),
    ("yes\nno, wait", "unseated"),
    ("Yes if Bo is playing", "unseated"),
    ("Yes, sounds fun!\nBut only from March.", "unseated"),
    ("Far too busy this month.\n\nOk, bye", "unseated"),
    ("Yes! Thanks for the invite, I haven't played before.", "seated"),
    ("Sounds great, count me in", "seated"),
    ("Ok who is this", "unseated"),
    ("Oh yes please!", "seated"),
    ("Definitely!", "seated"),
    ("Ok, have fun!", "unseated"),
    ("OK, good luck to you all", "unseated"),
    ("Yes, I know Ann. I'm too busy though.", "unseated"),
    ("Yes, stop", "unseated"),
    ("Sure, as a spectator", "unseated"),
    ("Yes, I got your mail. What is Everest?", "unseated"),
    ("Yes, as discussed with Ann", "unseated"),
    ("Yes, as a spectator", "unseated"),
    ("Yes, as Ann suggested", "unseated"),
    ("Yes as long as Bo plays", "unseated"),
    ("Yes, next year", "unseated"),
    ("Yes I got this by mistake, remove me", "unseated"),
    ("Yes, that is my address. Who are you?", "unseated"),
    ("Ok\nHave fun!", "unseated"),
    ("Ok, thanks. Enjoy!", "unseated"),
    ("Ok, thanks anyway", "unseated"),
    ("Yes.\n\nI'm too busy though.", "unseated"),
    ("I'm in Spain", "unseated"),
    ("Hi! Ok, have fun!", "unseated"),
    ("Ok, thanks, Bye", "unseated"),
    ("Ok, thanks!", "seated"),
    ("Sure, sounds great. Can't wait!", "seated"),
    ("Yes, good luck to you all", "seated"),
    ("Yes, I'd like to join. Thanks, Ann!", "seated"),
    ("Yes please. Di", "seated"),
    ("Yes, happy to play!\n\nDi\nNeed a quote? Ask me", "seated"),
    ("yes\nAcme Ltd\nNeed a quote?", "seated"),
]
