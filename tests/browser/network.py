"""An outage that lasts for as long as a test says, however slow the machine is."""


def fail_once_then_hold(page, pattern):
    held = []
    page.route(pattern, lambda route: held.append(route), times=1)
    page.route(pattern, lambda route: route.abort(), times=1)  # the latest rule is tried first
    return held


def wait_until_held(page, held):
    for _ in range(750):
        if held:
            break
        page.wait_for_timeout(20)


def release(page, held):
    wait_until_held(page, held)
    held[0].continue_()
