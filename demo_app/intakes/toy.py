from demo_app.models import Toy, db

SCHEMA = {
    "title": "Create a toy",
    "type": "object",
    "properties": {
        "name": {"type": "string", "minLength": 1, "maxLength": 100},
        "category": {
            "type": "string",
            "enum": ["plush", "puzzle", "doll", "car", "lego", "other"],
        },
        "price_cents": {
            "type": "integer",
            "title": "Price",
            "description": "The price in cents",
            "minimum": 0,
            "maximum": 1_000_000,
        },
        "color": {
            "type": "string",
            "enum": ["red", "blue", "green", "yellow", "black", "white"],
        },
    },
    "required": ["name", "category", "price_cents", "color"],
}


def create_toy(values, context):
    toy = Toy(**values, key=context.idempotency_key)
    db.session.add(toy)
    return toy


def register(intakes):
    intakes.add_tool(
        "create_toy",
        version="1",
        description="Create a toy for the shop.",
        keywords=["car", "doll", "puzzle"],
        schema=SCHEMA,
        handler=create_toy,
    )
