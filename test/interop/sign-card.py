"""Signs the card on standard input with the installed a2a-sdk, and prints it as that SDK would serve it."""

import json
import sys

from a2a.types import AgentCard
from a2a.utils.signing import create_agent_card_signer

asked = json.load(sys.stdin.buffer)
sign = create_agent_card_signer(asked['key'], asked['header'])

if hasattr(AgentCard, 'model_validate'):
    served = sign(AgentCard.model_validate(asked['card'])).model_dump(mode='json', exclude_none=True, by_alias=True)
else:
    from a2a.server.request_handlers.response_helpers import agent_card_to_dict
    from google.protobuf.json_format import ParseDict

    served = agent_card_to_dict(sign(ParseDict(asked['card'], AgentCard())))
print(json.dumps(served))
