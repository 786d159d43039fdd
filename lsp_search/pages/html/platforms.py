"""Where publishing platforms put their content. A class that only the platform uses tells which it is."""

# The class, and the selector of the body of each post.
THREADS = {
    "js-post-body": ".js-post-body",  # Stack Exchange
    "postcell": ".post-text",  # Stack Exchange, earlier
    "cooked": ".cooked",  # Discourse
    "crawler-post": ".crawler-post .post",  # Discourse, without scripts
    "bbWrapper": ".message-body .bbWrapper, .message-content .bbWrapper",  # XenForo 2
    "messageContent": ".messageText",  # XenForo 1, WoltLab
    "postbody": ".postbody .content",  # phpBB
    "postcontent": "blockquote.postcontent",  # vBulletin 4
    "alt1": "[id^=post_message_]",  # vBulletin 3
    "js-post__content-text": ".js-post__content-text",  # vBulletin 5
    "t_f": ".t_f",  # Discuz! X
    "t_msgfont": ".t_msgfont",  # Discuz! 7
    "tpc_content": ".tpc_content",  # phpwind
    "cPost_contentWrap": "[data-role=commentContent]",  # Invision 4
    "ipsEntry__content": "[data-role=commentContent]",  # Invision 5
    "post_body": ".post_body",  # MyBB
    "postarea": ".post > .inner",  # Simple Machines
    "postmsg": ".postmsg",  # FluxBB, PunBB
    "Post-body": ".Post-body",  # Flarum
    "post-container": '[component="post/content"]',  # NodeBB
    "userContent": ".Message.userContent",  # Vanilla
    "lia-message-body-content": ".lia-message-body-content",  # Khoros
    "bbp-reply-content": "div.bbp-topic-content, .bbp-body div.bbp-reply-content",  # bbPress
    "bbp-topic-content": ".bbp-body div.bbp-topic-content",
    "wpforo-post-content": ".wpforo-post-content",  # wpForo
    "forum-post-header": ".post-message",  # Asgaros
    "qa-q-view-content": ".qa-q-view-content, .qa-a-item-content",  # Question2Answer
    "comments-wrap": "article.fmt",  # Apache Answer
    "usertext-body": ".sitetable .usertext-body",  # Reddit and its clones
    "md": '[slot="text-body"], [slot="comment"]',  # Reddit, later
    "md-div": "#postContent .md-div, .comment .md-div",  # Lemmy
    "commtext": ".toptext, .commtext",  # Arc forums
    "story_liner": ".story_text, .comment_text",  # Lobsters
    "commentSub": "article .body, .commentBody",  # Slash
    "js-comment-body": ".js-comment-body",  # GitHub and Gitea-style trackers
    "topic_content": ".topic_content, .reply_content",  # Project Babel
    "bz_comment": ".bz_comment_text",  # Bugzilla
}

# Controls inside posts that have no class of their own.
POST_CONTROLS = {"codebox": ".codebox > p, .codebox > dt", "blockcode": ".blockcode > em"}  # phpBB, Discuz!

# The class, and the selector of the element that holds the content and nothing else.
ARTICLES = {
    "bodywrapper": "div.body",  # Sphinx
    "rst-content": ".rst-content [role=main]",  # Sphinx and MkDocs with the Read the Docs theme
    "bd-article": ".bd-article",  # Sphinx with the PyData and Book themes
    "article-container": "article[role=main]",  # Sphinx with Furo
    "md-content__inner": ".md-content__inner",  # MkDocs Material
    "theme-doc-markdown": ".theme-doc-markdown",  # Docusaurus
    "vp-doc": ".vp-doc",  # VitePress
    "theme-default-content": ".theme-default-content",  # VuePress
    "sl-markdown-content": ".sl-markdown-content",  # Starlight
    "docblock": "#main-content",  # rustdoc
    "Documentation-content": ".Documentation-content",  # pkgsite
    "navheader": "div.navheader + div",  # DocBook
    "api_metadata": "#apicontent",  # Node.js's doc tool
    "td-content": ".td-content",  # Docsy
    "devsite-article-body": ".devsite-article-body",  # DevSite
    "mw-parser-output": "#mw-content-text",  # MediaWiki
    "markdown-body": ".markdown-body",  # GitHub's style sheet, which many sites borrow
    "entry-content": ".entry-content",  # WordPress, Blogger
    "gh-content": ".gh-content",  # Ghost
    "available-content": ".available-content",  # Substack
    "rich_media_content": ".rich_media_content",  # WeChat
    "blogpost-body": ".blogpost-body",  # cnblogs
    "htmledit_views": "#content_views",  # CSDN
    "markdown_views": "#content_views",
    "TRS_Editor": ".TRS_Editor",  # TRS
    "v_news_content": ".v_news_content",  # VSB
}
