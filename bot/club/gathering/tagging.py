"""Keeping a forum's post tagged as open, running or over."""

from dataclasses import dataclass

from bot.club.club import Club
from bot.club.gathering.model import tags
from bot.club.places import TAGS, NoTag
from bot.table.messages.people import Channel
from bot.table.messages.spans import Strong, Words, note
from bot.table.model import posts
from bot.table.model.game import Game
from bot.table.model.posts import Address


@dataclass(frozen=True)
class Tagging:
    """Its ids are those of posts, as a post may hold one game after another."""

    club: Club

    async def find(self) -> set[int]:
        async with self.club.table.database.reading() as session:
            found = await tags.out_of_date(session, self.club.places.front)
        ours = (post for post in found if self.club.places.serves(post.server))
        return {
            post.channel.id for post in ours if self.club.places.has_tags(post.server, post.forum)
        }

    def set_off_by(self, game: Game) -> int | None:
        return game.channel.id if game.is_in_a_thread and game.has_new_status else None

    async def tag(self, channel_id: int) -> None:
        database = self.club.table.database
        async with database.reading() as session:
            post = await tags.as_it_stands(session, Channel(self.club.places.front, channel_id))
        if post is None or not self.club.places.has_tags(post.server, post.forum):
            return
        name, address = TAGS[post.status], Address(post.server, post.channel)
        problem: Words = ()
        try:
            await self.club.places.tag(post.channel, name)
        except NoTag as refusal:
            problem = note("I could not tag this post as ", Strong(name), ". ", refusal.words)
        async with database.writing() as session:
            await tags.record(session, post._replace(was_refused=bool(problem)))
            if problem and not post.was_refused:
                await posts.announce(session, address, problem)
        self.club.deliver(address)
