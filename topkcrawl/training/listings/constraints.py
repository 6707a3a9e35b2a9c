"""The second forest's monotone constraints: features that may only raise or lower a score.

Few real listings are labelled, and unconstrained trees would overfit them.
"""

FOR = frozenset(
    """own_title heading prominence held group_held link group_link slug_share group_slug_share
    group_cover box_cover path_cover group_size box_size path_size kin_size near_record far_record
    near_article_tag far_list far_main far_main_tag near_list below_headline card_has_date
    group_card_has_date box_card_has_date kin_card_has_date card_has_image group_card_has_image
    card_images above_names_kind above_gathering says_any says_news says_notices says_events
    says_offers says_directory name_column link_text gathering group_gathering group_slug_words
    box_slug_words kin_slug_words slug_words link_digits group_link_digits rest_dated""".split()
)
AGAINST = frozenset(
    """button group_button box_button kin_button control group_control box_control kin_control
    sidebar outside_main navigation secondary above_secondary index_link names_kind
    group_names_kind box_names_kind kin_names_kind own_meta own_button own_control own_menu
    own_side own_text near_control near_menu near_side far_menu far_side far_aside_tag far_nav_tag
    far_footer_tag near_aside_tag near_nav_tag near_footer_tag card_outranked group_card_outranked
    card_outranked_before stop group_stop colon lower field group_field labelled group_labelled
    phone street group_street age paper_column page_prose within group_within mass_in_card
    mass_elsewhere""".split()
)
FIRST_SCORES = ("first", "mass_", "lead_in_")
NEIGHBOURS_SCORES = ("first_before", "first_after", "mass_nearby", "mass_above")


def monotone_constraint(feature: str) -> int:
    if feature in AGAINST:
        return -1
    is_score = feature.startswith(FIRST_SCORES) and feature not in NEIGHBOURS_SCORES
    return int(is_score or feature in FOR)
