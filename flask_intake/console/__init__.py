from flask import Blueprint


def register(blueprint: Blueprint) -> None:
    pass
