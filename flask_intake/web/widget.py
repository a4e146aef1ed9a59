from flask import Blueprint


def register(blueprint: Blueprint) -> None:
    pass


def widget_wording(words):
    return {}
