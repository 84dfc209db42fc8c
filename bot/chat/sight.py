"""What a member can see of their server, from the cache and without asking Discord."""

import discord

from bot.table.messages.sight import Sight


def sight_of(member: discord.Member) -> Sight:
    guild = member.guild
    if member.guild_permissions.administrator:
        return Sight(is_total=True)
    granted = {channel.id: channel.permissions_for(member) for channel in guild.channels}
    seen = {channel for channel, may in granted.items() if may.view_channel}
    managed = {channel for channel in seen if granted[channel].manage_threads}
    hidden = granted.keys() - seen
    # The first release did not note a thread's parent or privacy, so threads are named too.
    for thread in guild.threads:
        if thread.parent_id in (managed if thread.is_private() else seen):
            seen.add(thread.id)
        elif thread.parent_id in hidden:
            hidden.add(thread.id)
    return Sight(frozenset(seen), frozenset(managed), frozenset(hidden))
