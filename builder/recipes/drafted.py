"""What the recipes that use agents share."""

from kspeech.agents.drafting import DraftOptions
from kspeech.builder.recipes.request import BuildRequest


def draft_options(request: BuildRequest) -> DraftOptions:
    model = (request.base_url, request.agent_model, request.concurrency)
    return DraftOptions(lambda: request.profile, *model, request.review, request.reviewers)
