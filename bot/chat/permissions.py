"""What the bot needs in a channel, and telling people what it lacks."""

import discord

from engine.base.refusals import listed

# Two of these are not used yet, but widening them later would take a new invitation to each server.
INVITATION = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)


def obstacle(interaction: discord.Interaction) -> str | None:
    """Why the bot cannot post where this interaction came from, if that is so."""
    channel, granted = interaction.channel, interaction.app_permissions
    if interaction.guild_id is None or granted.administrator:
        return None
    needed = {"View Channel": granted.view_channel}
    if isinstance(channel, discord.Thread):
        if channel.locked and not granted.manage_threads:
            return "this thread is locked. Ask a moderator to unlock it"
        needed["Send Messages in Threads"] = granted.send_messages_in_threads
    else:
        needed["Send Messages"] = granted.send_messages
    needed["Attach Files"] = granted.attach_files
    missing = [f"**{name}**" for name, is_granted in needed.items() if not is_granted]
    return f"I lack {listed(missing)}. Ask a moderator to allow that" if missing else None
