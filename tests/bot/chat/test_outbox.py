async def test_posts_wait_out_an_outage_and_only_the_latest_prompt_is_sent(club):
    await club.start(3)
    first, second, third = await club.order()
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=2)

    await club.play("shares 1", "shares 2")
    assert "issues" not in club.story
    await club.restart()

    assert [post.content for post in club.posts[-3:-1]] == [
        f"**{first.name}** issues 1 share for $5.",
        f"**{second.name}** issues 2 shares for $10.",
    ]
    assert club.pings == [first.id, third.id]
