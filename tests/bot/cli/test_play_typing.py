def test_the_terminal_reads_loose_words_and_offers_text_for_a_doubt(everest):
    run = everest("play", "--seats", "Ann,Bo", typed="issue two shares\nmaybe 3\n")

    assert run.status == 1
    assert "issues 2 shares" in run.out
    assert "issues 3 shares" not in run.out
    assert 'Type "shares 3" for: 3 shares' in run.out
