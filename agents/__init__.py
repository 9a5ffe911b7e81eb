"""The drafting agents, their rulebooks, and the queue and web app in which people review drafts."""
