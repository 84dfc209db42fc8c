"""What the bot needs in a channel, and telling people what it lacks."""

import discord

from engine.base.refusals import listed

# The last two are asked for ahead of use, since adding them takes a new invitation to each server.
# The bot must work without them, as older invitations lack them.
INVITATION = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    create_public_threads=True,
    pin_messages=True,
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
